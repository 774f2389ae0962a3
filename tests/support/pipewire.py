"""A real sound server in a session, with virtual microphones to play into."""

import signal
from pathlib import Path

import pytest

from tests.support.session import wait_for


class PipeWire:
    """Starts with one microphone, "mic". Make it before the programs that should find it."""

    def __init__(self, session):
        self.session = session
        if "DBUS_SESSION_BUS_ADDRESS" not in session.env:
            session.start_bus()
        self.start()

    def start(self):
        """Start the server, also after `stop`."""
        self._modules = {}
        self.processes = []
        self._launch()
        self.plug()

    def _launch(self):
        # pipewire-pulse gives up if a client makes this folder just as it does.
        (self.session.runtime / "pulse").mkdir(mode=0o700, exist_ok=True)
        self.processes.append(self.session.spawn("pipewire"))
        wait_for(lambda: self.session.run("pw-cli", "info", "0").returncode == 0, what="PipeWire")
        self.processes += map(self.session.spawn, ("wireplumber", "pipewire-pulse"))
        wait_for(lambda: "auto_null" in self._ask("get-default-sink"), what="WirePlumber")

    def stop(self, ending=signal.SIGKILL):
        for process in self.processes:
            process.send_signal(ending)
        for process in self.processes:
            process.wait()

    def _ask(self, *arguments):
        return self.session.run("pactl", *arguments).stdout.strip()

    def pactl(self, *arguments):
        return self.session.run("pactl", *arguments, check=True).stdout.strip()

    def add_output(self, name, *options):
        """What is played into it can be recorded from the source NAME.monitor."""
        return self.pactl("load-module", "module-null-sink", f"sink_name={name}", *options)

    def plug(self, name="mic", rate=48000, channels="mono", properties="", default=True):
        """Add a microphone that hears whatever `play` sends it."""
        shape = (f"rate={rate}", f"channel_map={channels}", f"channels={channels.count(',') + 1}")
        output = self.add_output(f"{name}_in", *shape)
        source = self.pactl(
            "load-module", "module-remap-source", f"master={name}_in.monitor", *shape,
            f"source_name={name}", *([f"source_properties='{properties}'"] if properties else []),
        )  # fmt: skip
        self._modules[name] = (source, output)
        wait_for(lambda: name in self._ask("list", "short", "sources").split(), what=name)
        if default:
            self.make_default(name)

    def make_default(self, name):
        self.pactl("set-default-source", name)
        wait_for(lambda: self._ask("get-default-source") == name, what=f"{name} as the default")

    def unplug(self, name="mic"):
        for module in self._modules.pop(name):
            self.pactl("unload-module", module)

    def play(self, sound, into="mic", wait=True):
        """Play a WAV or FLAC file, or 16 kHz samples, into a microphone or an added output."""
        sink = f"{into}_in" if into in self._modules else into
        command = ["paplay", "--latency-msec=100", f"--device={sink}"]
        if not isinstance(sound, str | Path):
            raw = self.session.root / f"sound-{hash(sound.tobytes())}.raw"
            if not raw.exists():
                sound.astype("<f4").tofile(raw)
            command += ["--raw", "--format=float32le", "--rate=16000", "--channels=1"]
            sound = raw
        player = self.session.spawn(*command, str(sound))
        if wait:
            assert player.wait() == 0, player.log.read_text()
        return player

    def recorded_sources(self):
        """The names of the sources that granited has open."""
        lines = self._ask("list", "short", "sources").splitlines()
        names = dict(line.split("\t")[:2] for line in lines)
        streams = self._ask("list", "source-outputs").split("Source Output #")
        ours = [stream for stream in streams if 'application.name = "granited"' in stream]
        return [names.get(stream.split("Source: ")[1].split()[0]) for stream in ours]


class PulseAudio(PipeWire):
    """The same, on PulseAudio itself."""

    def _launch(self):
        command = ("pulseaudio", "-n", "--exit-idle-time=-1", "-L", "module-native-protocol-unix")
        self.processes.append(self.session.spawn(*command))
        wait_for(lambda: self._ask("info"), what="PulseAudio")

    def add_output(self, name, *options):
        # Otherwise it renders two seconds ahead, and its monitor misses the start of each sound.
        return super().add_output(name, "norewinds=1", *options)


@pytest.fixture
def pipewire(session):
    return PipeWire(session)
