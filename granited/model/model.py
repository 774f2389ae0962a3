"""A loaded model: the network on some device, and the decoder of its output."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from granited.audio.samples import SAMPLE_RATE, Samples
from granited.model.decoder import Decoder
from granited.model.encoder import Encoder, Frames
from granited.model.lexicon import Lexicon
from granited.model.settings import Provider
from granited.model.spotting import Spotter
from granited.model.vocabulary import Vocabulary
from granited.model.words import Word

# On real words, the chance is too small to be among a frame's best tokens.
_SUSPICIOUS = 0.002
_NOTHING = Vocabulary()


@dataclass(frozen=True)
class Model:
    encoder: Encoder
    decoder: Decoder
    provider: Provider = "cpu"
    reason: str = ""
    """Why it runs on this provider."""

    def transcribe(
        self, clips: Iterable[Samples], vocabulary: Vocabulary | None = None
    ) -> Iterator[list[Word]]:
        """One exact pass over each clip."""
        return (self.decode(frames, 0, vocabulary) for frames in self.encoder.read_clips(clips))

    def doubts_speech(self, clip: Samples) -> bool:
        """A lone sneeze can pass for a word, but played twice it is plain to the model."""
        twice = np.concatenate([clip, np.zeros(SAMPLE_RATE // 10, np.float32), clip])
        return (
            self.decoder.chance_of_no_speech(next(self.encoder.read_clips([twice]))) > _SUSPICIOUS
        )

    def decode(
        self,
        frames: Frames,
        first_frame: int,
        vocabulary: Vocabulary | None,
        phrases: Lexicon | None = None,
        earlier: Sequence[Word] = (),
    ) -> list[Word]:
        """`earlier` is how the last reading of the same speech ended."""
        words = self.decoder.decode(frames, first_frame)
        if not (vocabulary or phrases):
            return words
        spotter = Spotter(self.decoder.alphabet, frames, first_frame, words, earlier)
        return spotter.respell(vocabulary or _NOTHING, phrases or _NOTHING)
