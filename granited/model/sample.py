"""The bundled clip, synthesised for this project with Piper's public-domain LJ Speech voice."""

import wave
from pathlib import Path

import numpy as np

from granited.audio.samples import Samples

SAMPLE_FILE = Path(__file__).with_name("sample.wav")
SAMPLE_TEXT = (
    "Hold the key, speak, and your words appear while you talk. Nothing ever leaves this machine."
)


def read_sample() -> Samples:
    """Without the audio decoders, which would cost the worker time and memory."""
    with wave.open(str(SAMPLE_FILE)) as clip:
        integers = np.frombuffer(clip.readframes(clip.getnframes()), "<i2")
    return np.asarray(integers / 32768, np.float32)
