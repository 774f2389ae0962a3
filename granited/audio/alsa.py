"""Plain ALSA, through PortAudio, for machines with no sound server."""

from collections.abc import Callable
from typing import Any

from granited.audio.sources import Source
from granited.audio.tap import Tap
from granited.errors import MicrophoneError

BLOCK_SECONDS = 0.032
# Most hardware runs at this rate, and ALSA's own rate conversion is crude.
USUAL_RATE = 48_000
# ALSA's converting devices claim this many channels or more, and mix down by themselves.
ANY_CHANNELS = 32


class Alsa:
    def __init__(self) -> None:
        try:
            import sounddevice
        except OSError:
            raise MicrophoneError(
                "no microphone: no sound server is running, and PortAudio is not installed"
                " (Debian: libportaudio2)"
            ) from None
        self._portaudio = sounddevice
        # PortAudio lists devices once, when it starts, and has no public way to look again.
        if not sounddevice._initialized:
            sounddevice._initialize()

    def sources(self) -> list[Source]:
        usual = self._portaudio.default.device["input"]
        return [
            Source(device["name"], default=device["index"] == usual)
            for device in self._portaudio.query_devices()
            if device["max_input_channels"]
        ]

    def open(self, source: Source, on_end: Callable[[], object]) -> AlsaStream:
        device = next(d for d in self._portaudio.query_devices() if d["name"] == source.name)
        channels = device["max_input_channels"]
        channels = 1 if channels >= ANY_CHANNELS else channels
        try:
            self._portaudio.check_input_settings(device["index"], channels, samplerate=USUAL_RATE)
            rate = USUAL_RATE
        except self._portaudio.PortAudioError:
            rate = int(device["default_samplerate"])
        tap = Tap(rate, channels, on_end)
        try:
            stream = self._portaudio.RawInputStream(
                device=device["index"],
                samplerate=rate,
                channels=channels,
                dtype="float32",
                blocksize=int(rate * BLOCK_SECONDS),
                callback=lambda block, *_: tap.write(bytes(block)),
                finished_callback=tap.end,
            )
            stream.start()
        except self._portaudio.PortAudioError as error:
            problem = error.args[0]
            raise MicrophoneError(
                f"the microphone {source.name} does not open: {problem}"
            ) from None
        return AlsaStream(source, tap, stream)

    def close(self) -> None:
        self._portaudio._terminate()


class AlsaStream:
    def __init__(self, source: Source, tap: Tap, stream: Any) -> None:
        self.source = source
        self.tap = tap
        self._stream = stream

    def set_listening(self, listening: bool) -> None:
        """PortAudio cannot change the block size of an open stream."""

    def close(self) -> None:
        self._stream.close()
