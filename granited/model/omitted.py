"""Spoken punctuation that the model leaves out, put back.

It seems to have learnt from transcripts that lack such words: for "comma" it often writes nothing,
with the word's tokens a close second to the blank. They are restored only where the model wrote no
other word, so nothing that it did hear is ever displaced.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from granited.model.encoder import Frames

PHRASES = (
    "comma",
    "colon",
    "semicolon",
    "full stop",
    "new line",
    "new paragraph",
    "question mark",
    "exclamation mark",
    *(
        f"{side} {mark}"
        for side in ("open", "close")
        for mark in ("quote", "bracket", "parenthesis")
    ),
)
_ALLOWANCE = 7.0
"""How far, in nats on average, the missing tokens of a phrase may trail the best ones."""
_LONGEST_GAP = 6
"""Frames from one token of a phrase to the next."""
_SLACK = 3
"""Two readings within this many frames of each other are of the same speech."""

_Path = tuple[float, tuple[int, ...]]
"""The cost of a reading, and the frame of each of its tokens."""


class OmittedWords:
    def __init__(self, texts: Sequence[str], encode: Callable[[str], list[int]]) -> None:
        self._phrases = [encode(phrase) for phrase in PHRASES]
        self._is_wordless = np.array([not any(map(str.isalnum, text)) for text in texts])
        self._begins_word = np.array([text.startswith(" ") for text in texts])
        # The model is as unsure of a capital as of the word, so both spellings count as one.
        ids = {text: token for token, text in enumerate(texts)}
        self._lower = np.array([ids.get(text.lower(), token) for token, text in enumerate(texts)])
        self._is_first = np.isin(self._lower, [phrase[0] for phrase in self._phrases])

    def restore(self, frames: Frames) -> Frames:
        if not self._is_first[frames.tokens].any():
            return frames
        taken: set[int] = set()
        for cost, path, phrase in sorted(self._readings(frames)):
            if taken.isdisjoint(path):
                taken.update(range(path[0] - _SLACK, path[-1] + 1 + _SLACK))
                frames = self._written(frames, phrase, path) if cost else frames
        return frames

    def _readings(self, frames: Frames) -> Iterator[tuple[float, tuple[int, ...], list[int]]]:
        lowered = self._lower[frames.tokens]
        behind = frames.scores[:, :1] - frames.scores
        present = set(lowered[behind <= 2 * _ALLOWANCE].tolist())
        for phrase in filter(present.issuperset, self._phrases):
            costs = [np.where(lowered == t, behind, np.inf).min(axis=1).tolist() for t in phrase]
            for start in np.flatnonzero(np.less_equal(costs[0], 2 * _ALLOWANCE)).tolist():
                if found := self._cheapest(frames, phrase, costs, start):
                    cost, path = found
                    missing = sum(row[frame] > 0 for row, frame in zip(costs, path, strict=True))
                    if cost <= _ALLOWANCE * missing:
                        yield cost, path, phrase

    def _cheapest(
        self, frames: Frames, phrase: list[int], costs: list[list[float]], start: int
    ) -> _Path | None:
        best = frames.tokens[:, 0]

        def is_free(frame: int) -> bool:
            return bool(self._is_wordless[best[frame]] or self._lower[best[frame]] in phrase)

        def ends_word(frame: int) -> bool:
            rest = (t for t in best[frame + 1 : frame + 1 + _LONGEST_GAP] if t != best[frame])
            following = next((t for t in rest if not self._is_wordless[t]), None)
            return following is None or bool(self._begins_word[following])

        paths: list[_Path] = [(costs[0][start], (start,))] if is_free(start) else []
        for token_costs in costs[1:]:
            longer: dict[int, _Path] = {}
            for cost, path in paths:
                for frame in range(path[-1] + 1, min(path[-1] + 1 + _LONGEST_GAP, len(best))):
                    if not is_free(frame):
                        break
                    step = cost + token_costs[frame], (*path, frame)
                    longer[frame] = min(step, longer.get(frame, step))
            paths = [path for path in longer.values() if path[0] < np.inf]
        return min((path for path in paths if ends_word(path[1][-1])), default=None)

    def _written(self, frames: Frames, phrase: list[int], path: tuple[int, ...]) -> Frames:
        first, last = path[0], path[-1]
        best = self._lower[frames.tokens[:, 0]]
        # The model's own first and last token may lie just outside the path. They must not double.
        for frame in range(max(0, first - _SLACK), first):
            first = min(first, frame) if best[frame] == phrase[0] else first
        for frame in range(last + 1, min(last + 1 + _SLACK, len(best))):
            last = frame if best[frame] == phrase[-1] else last
        middle = Frames.blank(last + 1 - first)
        middle.tokens[np.array(path) - first, 0] = phrase
        return frames[:first] + middle + frames[last + 1 :]
