"""What the streaming code asks of the network, on whichever device it runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from granited.audio.samples import Samples
from granited.model.architecture import READINGS, TOP_TOKENS

BLANK = 0
MAX_WINDOW = 128
"""The most frames that one live step reads."""


@dataclass(frozen=True)
class Frames:
    """For each 80 ms frame, its best tokens and their log-probabilities, the best first."""

    all_tokens: NDArray[np.int64]
    """By frame, reading and rank."""
    all_scores: NDArray[np.float32]

    @classmethod
    def blank(cls, count: int) -> Self:
        scores = np.full((count, READINGS, TOP_TOKENS), -np.inf, np.float32)
        scores[..., 0] = 0
        return cls(np.full(scores.shape, BLANK), scores)

    @property
    def tokens(self) -> NDArray[np.int64]:
        return self.all_tokens[:, 0]

    @property
    def scores(self) -> NDArray[np.float32]:
        return self.all_scores[:, 0]

    @property
    def draft(self) -> Frames:
        """The middle block's reading. It spells worse, but keeps words that later blocks drop."""
        return Frames(self.all_tokens[:, ::-1], self.all_scores[:, ::-1])

    def __len__(self) -> int:
        return len(self.all_tokens)

    def __getitem__(self, part: slice) -> Frames:
        return Frames(self.all_tokens[part], self.all_scores[part])

    def __add__(self, later: Frames) -> Frames:
        return Frames(
            np.vstack([self.all_tokens, later.all_tokens]),
            np.vstack([self.all_scores, later.all_scores]),
        )


@dataclass(frozen=True)
class Pace:
    """What a device can afford, in frames."""

    interval: int
    """From one step to the next, when the machine keeps up."""
    window: int
    """How far back every step reads."""


class PassInterruptedError(Exception):
    """A pass was dropped on request, and changed nothing."""


class Reader(Protocol):
    """The network's memory of one dictation."""

    def read(self, samples: Samples, first_frame: int, lead: Samples | None) -> Frames:
        """The frames of `samples`, which start at `first_frame`, in the light of what came before.

        `lead` is the `inputs.MARGIN` samples before them, or None at the very start. Each window
        starts no later than the last one ended, and whatever was read from there on is replaced.
        """

    def interrupt(self) -> None:
        """From another thread: make a `read` in progress raise, if it is worth it."""


class Encoder(Protocol):
    pace: Pace

    def read_clips(self, clips: Iterable[Samples]) -> Iterator[Frames]:
        """One exact pass over each clip."""

    def reader(self) -> Reader: ...
