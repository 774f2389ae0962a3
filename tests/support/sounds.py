"""Tones, whose pitch and length show what happened to a sound on its way."""

import numpy as np

from granited.audio.samples import SAMPLE_RATE


def tone(seconds, hertz=440, rate=SAMPLE_RATE):
    return (0.4 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)).astype("f4")


def silence(seconds):
    return np.zeros(int(seconds * SAMPLE_RATE), "f4")


def pitch(samples):
    """The strongest frequency, to the nearest 10 Hz."""
    return round(np.abs(np.fft.rfft(samples)).argmax() * SAMPLE_RATE / len(samples), -1)


def sounding_seconds(samples):
    """The time from the first sound to the last."""
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    return (loud[-1] - loud[0]) / SAMPLE_RATE if len(loud) else 0


def encode(file, samples, codec, rate=SAMPLE_RATE, layout="mono", video=False, start=0):
    """Write 16 kHz samples as a file of the kind that its name says."""
    import av

    with av.open(str(file), "w") as media:
        picture = media.add_stream("mpeg4", rate=1, width=64, height=64) if video else None
        if codec:
            sound = media.add_stream(codec, rate=rate, layout=layout)
            if codec == "mp3":
                sound.cctx.bit_rate = 64_000  # At 128 kbit/s, PyAV's LAME overruns its buffer.
            frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, start * SAMPLE_RATE
            media.mux(sound.encode(frame) + sound.encode(None))
        if picture:
            black = av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), "u1"), format="rgb24")
            media.mux(picture.encode(black) + picture.encode(None))
    return file
