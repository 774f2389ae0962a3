"""The recent audio of a dictation, with its long pauses cut out, and the model's reading of it."""

import numpy as np
from numpy.typing import NDArray

from granited.audio.samples import Samples
from granited.model.architecture import DRIFT_FRAMES, FRAME
from granited.model.encoder import BLANK, MAX_WINDOW, Frames, Reader
from granited.model.inputs import MARGIN

_KEPT_FRAMES = 2 * MAX_WINDOW


def _following(tokens: NDArray[np.int64], frame: int) -> int:
    """The next token that differs from this frame's."""
    return next((t for t in tokens[frame:].tolist() if t not in (BLANK, tokens[frame])), BLANK)


def _counterpart(old: NDArray[np.int64], new: NDArray[np.int64], here: int) -> int | None:
    """The frame at which the old reading has the new one's token."""
    near = [
        at for at in np.flatnonzero(old == new[here]).tolist() if abs(at - here) <= DRIFT_FRAMES
    ]
    if not near:
        return None
    # In ", therefore," the nearer comma may be the wrong one. The old reading's end proves nothing.
    fitting = _following(new, here), old[old != BLANK][-1], BLANK
    there: int = min(near, key=lambda at: (_following(old, at) not in fitting, abs(at - here)))
    while there and old[there - 1] == old[there]:
        there -= 1
    return there


def _splice(old: Frames, seam: int, new: Frames) -> Frames:
    """Join two readings at the first token that they share.

    Tokens drift between readings, so a plain cut at the seam would double or lose one.
    """
    joined = old[:seam] + new
    spoken = np.flatnonzero(new.tokens[:, 0] != BLANK)
    if not seam or not spoken.size:
        return joined
    here = seam + int(spoken[0])
    if (there := _counterpart(old.tokens[:, 0], joined.tokens[:, 0], here)) is None:
        return joined
    shared = min(here, there)
    # The last token is mostly an invented full stop, which vouches for nothing before it.
    if _following(old.tokens[:, 0], there) == BLANK and old.tokens[seam:shared, 0].any():
        return joined
    return old[:shared] + Frames.blank(here - shared) + joined[here:]


class Tape:
    """Positions are in frames since the dictation began, not counting what was cut."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._samples: Samples = np.zeros(0, np.float32)
        self._added: list[Samples] = []
        self._frames = Frames.blank(0)
        self.length = 0
        self.first = 0
        """Anything before this is forgotten."""

    @property
    def end(self) -> int:
        return self.length // FRAME

    @property
    def read_to(self) -> int:
        return self.first + len(self._frames)

    def add(self, samples: Samples) -> None:
        self._added.append(samples)
        self.length += len(samples)

    def fill_frame(self) -> None:
        """With silence. The model ignores a frame that is not whole."""
        self.add(np.zeros(-self.length % FRAME, np.float32))

    def cut(self, end: int) -> None:
        """Drop everything from this frame on."""
        self._samples = self._audio()[: (end - self.first) * FRAME]
        self._frames = self._frames[: end - self.first]
        self.length = self.first * FRAME + len(self._samples)

    def read(self, start: int) -> None:
        """Have the model read, or read again, from this frame to the end."""
        # The first kept frame can only serve as the margin of the next.
        start = max(start, self.first + bool(self.first))
        kept = start - self.first
        audio = self._audio()
        lead = audio[kept * FRAME - MARGIN : kept * FRAME] if start else None
        self._frames = _splice(
            self._frames, kept, self._reader.read(audio[kept * FRAME :], start, lead)
        )
        if (excess := len(self._frames) - _KEPT_FRAMES) > 0:
            self._samples, self._frames = audio[excess * FRAME :], self._frames[excess:]
            self.first += excess

    def frames_from(self, start: int) -> Frames:
        return self._frames[start - self.first :]

    def samples_from(self, start: int) -> Samples:
        return self._audio()[(start - self.first) * FRAME :]

    def _audio(self) -> Samples:
        self._samples = np.concatenate([self._samples, *self._added])
        self._added.clear()
        return self._samples
