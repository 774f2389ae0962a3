"""Records docs/dictation.gif: the real daemon, on synthesised speech, writing into gedit."""

import time
from pathlib import Path

from PIL import ImageGrab

from tests.support.daemon import Daemon
from tests.support.pipewire import PipeWire
from tests.support.session import Session, wait_for
from tests.support.speech import spoken
from tests.support.x11 import X11

PICTURE = Path(__file__).parents[1] / "docs/dictation.gif"
SPEECH = (
    "Thank you for the draft. I read it on the train this morning, and I think the second chapter "
    "is much better than before. Can we talk about it on Friday?"
)
WIDTH, HEIGHT = "760", "210"
FRAME_SECONDS = 0.1
EDITOR_SETTINGS = """
[org/gnome/gedit/preferences/editor]
use-default-font=false
editor-font='DejaVu Sans 18'
display-line-numbers=false
highlight-current-line=false
"""


def open_editor(session, x11):
    settings = session.home / ".config/glib-2.0/settings/keyfile"
    settings.parent.mkdir(parents=True)
    settings.write_text(EDITOR_SETTINGS)
    session.spawn("gedit", env={"GSETTINGS_BACKEND": "keyfile"})
    window = x11.xdotool("search", "--sync", "--onlyvisible", "--name", "Untitled").split()[0]
    x11.xdotool("windowmove", window, "0", "0", "windowsize", window, WIDTH, HEIGHT)
    x11.xdotool("windowfocus", "--sync", window)
    time.sleep(1)


def main():
    with Session() as session:
        sound = PipeWire(session)
        x11 = X11(session, size=f"{WIDTH}x{HEIGHT}")
        x11.start_ibus()
        daemon = Daemon(session)
        open_editor(session, x11)
        wait_for(sound.recorded_sources)
        speech = spoken(SPEECH)
        daemon.request("start")
        player = sound.play(speech, wait=False)
        frames, times = [], []
        while not daemon.seen("done"):
            if player.poll() is not None:
                daemon.request("stop")
            time.sleep(FRAME_SECONDS)
            frames.append(ImageGrab.grab(xdisplay=session.env["DISPLAY"]).quantize(32))
            times.append(time.monotonic())
    durations = [(b - a) * 1000 for a, b in zip(times, [*times[1:], times[-1] + 3], strict=True)]
    frames[0].save(PICTURE, save_all=True, append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    main()
