"""The recordings that the streaming benchmarks use, singly and joined into longer dictations."""

import itertools
from dataclasses import dataclass

import numpy as np

from granited.audio.files import read_samples
from granited.audio.samples import SAMPLE_RATE
from tests.support.speech import corpus

# The engine's thresholds were chosen on TUNING. Figures are reported on HELD_OUT.
TUNING = ("libri-1272", "punctuated")
HELD_OUT = ("libri-mixed", "long")
JOINED_SECONDS = 30


@dataclass(frozen=True, eq=False)
class Recording:
    samples: np.ndarray
    text: str
    language: str | None = "en"
    speaker: str | None = None

    @property
    def seconds(self):
        return len(self.samples) / SAMPLE_RATE


def recordings(*names):
    return [
        Recording(read_samples(row["path"]), row["text"], row["language"], row["speaker"])
        for name in names
        for row in corpus(name)
    ]


def room_tone(samples, seconds, random):
    """Noise as loud as the recording's own quietest moments."""
    blocks = samples[: len(samples) // 800 * 800].reshape(-1, 800)
    level = np.percentile(blocks.std(axis=1), 3)
    brown = np.convolve(random.standard_normal(int(seconds * SAMPLE_RATE)), 0.9 ** np.arange(40))
    return (brown * level / brown.std()).astype(np.float32)


def joined(clips, seed=0):
    """Each speaker's clips, run together with pauses of 0.2 to 5 s."""
    random = np.random.default_rng(seed)
    for _, spoken in itertools.groupby(clips, lambda clip: clip.speaker):
        parts, texts = [], []
        *most, last = spoken
        for clip in [*most, last]:
            parts.append(clip.samples)
            texts.append(clip.text)
            if clip is last or sum(map(len, parts)) > JOINED_SECONDS * SAMPLE_RATE:
                if len(texts) > 1:
                    yield Recording(np.concatenate(parts), " ".join(texts))
                parts, texts = [], []
            else:
                parts.append(room_tone(clip.samples, 0.2 * 25 ** random.random(), random))


def with_noise(clip, snr_db, seed=0):
    random = np.random.default_rng(seed)
    noise = room_tone(
        clip.samples + 1e-4 * random.standard_normal(len(clip.samples)), clip.seconds + 1, random
    )
    noise = noise[: len(clip.samples)] * clip.samples.std() / noise.std() / 10 ** (snr_db / 20)
    return Recording((clip.samples + noise).astype(np.float32), clip.text, clip.language)
