"""The cues. The microphone may hear them, so they are plain tones that resemble no word."""

import io
import math
import shutil
import struct
import subprocess
import tempfile
import threading
import wave

RATE = 48000
NOTE_SECONDS = 0.05
NOTES_HZ = {"start": (1319, 1760), "stop": (1760, 1319), "cancel": (1319, 988)}
# A player's own process costs the daemon no memory, and follows the default output.
PLAYERS = (("pw-play",), ("paplay",), ("aplay", "--quiet"))
PLAY_SECONDS = 3


def render(cue: str, volume: float) -> bytes:
    """The cue as a WAV file. Each note fades in and out: a click can pass for a consonant."""
    length = int(RATE * NOTE_SECONDS)
    samples = [
        round(32767 * volume * math.sin(math.pi * n / length) * math.sin(math.tau * hz * n / RATE))
        for hz in NOTES_HZ[cue]
        for n in range(length)
    ]
    file = io.BytesIO()
    with wave.open(file, "wb") as output:
        output.setparams((1, 2, RATE, len(samples), "NONE", ""))
        output.writeframes(struct.pack(f"={len(samples)}h", *samples))
    return file.getvalue()


class Sounds:
    def __init__(self, volume: float) -> None:
        self._files = {cue: render(cue, volume) for cue in NOTES_HZ}
        self._players = [player for player in PLAYERS if shutil.which(player[0])]
        self._few_at_once = threading.Semaphore(2)

    def describe(self) -> str:
        return "sounds" if self._players else "no sounds (needs pw-play, paplay or aplay)"

    def play(self, cue: str) -> None:
        """Returns at once. A cue that would have to wait is dropped: late, it would mislead."""
        if self._few_at_once.acquire(blocking=False):
            threading.Thread(target=self._play, args=[cue], name="cue", daemon=True).start()

    def _play(self, cue: str) -> None:
        try:
            # Unlike a pipe, a file in memory lets a player seek in the header.
            with tempfile.TemporaryFile(dir="/dev/shm", buffering=0) as file:
                file.write(self._files[cue])
                for player in self._players:
                    played = subprocess.run(
                        [*player, "/dev/stdin"],
                        stdin=file, capture_output=True, timeout=PLAY_SECONDS, check=False,
                    )  # fmt: skip
                    if played.returncode == 0:
                        return
        except OSError, subprocess.TimeoutExpired:
            pass  # With nothing to play on, there is no sound to miss.
        finally:
            self._few_at_once.release()
