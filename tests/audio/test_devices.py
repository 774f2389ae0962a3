"""Listing and choosing sources, and machines with only ALSA or with nothing."""

import sys

import numpy as np
import pytest

from granited.audio.sources import Source, choose
from granited.errors import MicrophoneError
from tests.support.session import Session
from tests.support.sounds import pitch, tone

SOURCES = [
    Source("alsa_output.usb-Jabra.monitor", "Monitor of Jabra", default=True, monitor=True),
    Source("alsa_input.usb-Jabra", "Jabra"),
    Source("alsa_input.usb-Yeti", "Yeti Stereo"),
]
# ALSA reads its config once in each process, so each recording needs a new one.
RECORD = """
import asyncio, sys
from granited.audio.microphone import Microphone
from granited.config import load_config

async def record():
    microphone = Microphone(load_config().microphone, print)
    microphone.start()
    async with microphone.listen() as heard:
        heard.finish(0.5)
        async for block in heard:
            sys.stdout.buffer.write(block)
    await microphone.close()

asyncio.run(record())
"""


@pytest.mark.parametrize("wanted, index", [("", 1), ("jab", 1), ("YETI", 2), (SOURCES[0].name, 0)])
def test_part_of_a_name_picks_a_microphone_and_only_a_whole_one_a_monitor(wanted, index):
    assert choose(SOURCES, wanted) == SOURCES[index]


def test_an_ambiguous_name_is_refused():
    with pytest.raises(MicrophoneError, match=r"more than one .*Jabra, .*Yeti"):
        choose(SOURCES, "usb")


def test_devices_lists_sources_and_marks_the_one_in_use(session, pipewire):
    pipewire.plug("headset", properties="device.bus=bluetooth", default=False)
    session.configure('[microphone]\nname = "headset"')
    lines = session.granited("devices").stdout.splitlines()
    assert [line[:10] for line in lines[:2]] == ["  mic     ", "* headset "]
    assert lines[0].endswith("(default)") and lines[1].endswith("(Bluetooth)")
    assert [line.endswith("not a microphone)") for line in lines[2:]] == [True, True]

    session.configure('[microphone]\nname = "gone"')
    result = session.granited("devices")
    assert (result.returncode, result.stdout.count("\n")) == (1, 4)
    assert result.stderr.startswith("granited: no microphone is named 'gone'")


@pytest.mark.parametrize("rate, channels", [(48000, 2), (44100, 1), (96000, 4)])
def test_an_alsa_device_with_one_fixed_format_is_listed_and_recorded(pipewire, rate, channels):
    """The card is ALSA's PipeWire plugin, fed by a server that granited cannot see."""
    pipewire.play(tone(60), wait=False)
    with Session() as bare:
        (bare.home / ".asoundrc").write_text(
            f'pcm.studio {{ type pipewire; server "{pipewire.session.runtime}/pipewire-0";'
            f" rate {rate}; channels {channels} }}"
        )
        bare.configure('[microphone]\nname = "studio"')
        assert "* studio" in bare.granited("devices").stdout
        result = bare.run(sys.executable, "-c", RECORD, text=False)
    assert result.stderr == b""
    assert pitch(np.frombuffer(result.stdout, "f4")) == 440


def test_no_portaudio_is_one_line(session):
    hide = "import ctypes.util as u; u.find_library = lambda name: None; "
    result = session.run(
        sys.executable, "-c", hide + "from granited.cli import main; main()", "devices"
    )
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1 and "PortAudio is not installed" in result.stderr


def test_no_microphone_is_one_line(session, pipewire):
    pipewire.unplug()
    result = session.granited("devices")
    assert result.returncode == 1
    assert result.stderr == "granited: no microphone was found; plug one in\n"
