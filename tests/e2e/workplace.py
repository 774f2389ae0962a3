"""The daemon among real parts: PipeWire, D-Bus, an X server and the model."""

import contextlib
import json
import os
import subprocess
import time

import numpy as np
from Xlib.display import Display

from granited.audio.samples import SAMPLE_RATE
from granited.audio.tap import PRE_ROLL_SECONDS
from tests.support.daemon import Daemon
from tests.support.pipewire import PipeWire
from tests.support.session import Session, wait_for
from tests.support.speech import spoken
from tests.support.x11 import X11

NAME = "org.granited.Dictation1"
OBJECT = (NAME, "/org/granited/Dictation1", NAME)
SHORT = "Good morning."
LONG = "The children were playing in the garden while their mother was reading a long letter."


def speech(text):
    """From the first sound to the last."""
    samples = spoken(text)
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    return samples[max(loud[0] - SAMPLE_RATE // 50, 0) : loud[-1]]


class Workplace(Session):
    def __init__(self):
        super().__init__()
        # The sound server and GTK end with their bus, so they get one that no test kills.
        self.start_bus("safe_bus")
        self._on_safe_bus = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.runtime}/safe_bus"}
        self.env |= self._on_safe_bus
        self.sound = PipeWire(self)
        self.bus = self.start_bus()
        self.field = self._player = None
        self.open_display()

    def open_display(self):
        # A number of its own, which no other server takes while a test has this one down.
        self.x11 = X11(self, name=f":{1000 + os.getpid() % 50_000}")

    def keys_down(self):
        with contextlib.closing(Display(self.env["DISPLAY"])) as display:
            return sum(map(int.bit_count, display.query_keymap()))

    def start_daemon(self, **options):
        self.daemon = Daemon(self, **options)
        return self.daemon

    def reset(self):
        """An idle daemon with no events, a warm microphone that hears nothing, and no window."""
        if self.daemon.process.poll() is not None:
            self.start_daemon()
        self.daemon.request("cancel")
        self.daemon.wait_state("idle")
        wait_for(self.sound.recorded_sources, what="a warm microphone")
        if self.field:
            self.field.close()
        if self._player:
            self.end(self._player)
            time.sleep(PRE_ROLL_SECONDS)
        self.field = self._player = None
        self.daemon.events.clear()
        return self

    def open_field(self, app="gtk"):
        self.field = self.x11.open(app, self._on_safe_bus)
        return self.field

    def reconfigure(self, toml):
        self.configure(toml)
        self.daemon.request("reload")

    def say(self, text, wait=True):
        return self.sound.play(speech(text), wait=wait)

    @contextlib.contextmanager
    def sound_heard(self, samples, seconds):
        """Play, and enter once the microphone has delivered this many seconds of it.

        A second recorder keeps the time, so the player's start-up and buffers do not count.
        """
        form = ("--raw", "--format=float32le", "--rate=16000", "--channels=1", "--latency-msec=10")
        recorder = self.spawn("parec", "--device=mic", *form, stdout=subprocess.PIPE)

        def read(seconds):
            return np.frombuffer(recorder.stdout.read(4 * int(seconds * SAMPLE_RATE)), np.float32)

        with recorder.stdout:
            read(0.01)
            player = self.sound.play(samples, wait=False)
            while np.abs(read(0.005)).max() < 0.02:
                pass
            read(seconds - 0.025)
            recorder.terminate()
            yield player
        player.wait()

    def dictate(self, text, **options):
        self.daemon.request("start", **options)
        self.say(text)
        return self.daemon.request("stop")["text"]

    def begin_long_dictation(self):
        """Returns, with the player, once some of LONG is committed."""
        self.daemon.request("start")
        self._player = self.say(LONG, wait=False)
        self.daemon.wait_event("commit")
        return self._player

    def keep_talking(self, seconds):
        self._player = self.sound.play(np.resize(speech(LONG), seconds * SAMPLE_RATE), wait=False)

    def busctl(self, verb, *arguments):
        return self.run("busctl", "--user", "--json=short", verb, *OBJECT, *arguments)

    def call(self, *arguments):
        result = self.busctl("call", *arguments)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)["data"][0] if result.stdout else None
