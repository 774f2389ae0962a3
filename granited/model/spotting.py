"""Biases decoding toward the vocabulary.

From each word's start, a search follows every path through the frames' best tokens that spells the
beginning of an entry. An entry replaces the words under it if its path is nearly as likely as
theirs. The longer the entry and the more it resembles them, the more it may cost.
"""

import functools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Indel

from granited.model.architecture import frame_at
from granited.model.encoder import Frames
from granited.model.vocabulary import Vocabulary, sound_of
from granited.model.words import Word

# Costs are in nats, against the best path.
ALLOWANCE_PER_LETTER = 1.1
LEAST_SHARE = 0.2
"""Of that allowance, for an entry with no letter in common with what was heard."""
MOST_ALLOWANCE = 10.0
COST_OF_A_SPACE = 7.0
EARLY_FRAMES = 2
UNSURE = 0.9
LONGEST_NAME = 3
_OPENING, _CLOSING = re.compile(r"""\s*[¿¡«„「『("]*"""), re.compile(r"""[»”」』)"]*$""")

_token_sound = functools.cache(sound_of)


class _Option(NamedTuple):
    token: int
    sound: str
    starts_word: bool
    cost: float


class _Match(NamedTuple):
    margin: float
    first: int
    stop: int
    spelling: str


class Spotter:
    """For one reading: `words` were decoded from `frames`, which start at `first_frame`."""

    def __init__(
        self, vocabulary: Vocabulary, token_texts: list[str], frames: Frames, first_frame: int
    ) -> None:
        self._vocabulary, self._first_frame = vocabulary, first_frame
        self._options: list[list[_Option]] = [[] for _ in range(len(frames))]
        costs = frames.scores[:, :1] - frames.scores
        near = costs < MOST_ALLOWANCE
        columns = near.nonzero()[0], frames.tokens[near], costs[near]
        for frame, token, cost in zip(*(column.tolist() for column in columns), strict=True):
            text = token_texts[token]
            self._options[frame].append(_Option(token, _token_sound(text), text[:1] == " ", cost))

    def respell(self, words: list[Word]) -> list[Word]:
        matches = [match for first in range(len(words)) for match in self._search(words, first)]
        matches += self._lookalikes(words)
        chosen: dict[int, _Match] = {}
        for match in sorted(matches, reverse=True):
            span = range(match.first, match.stop)
            if chosen.keys().isdisjoint(span):
                chosen |= dict.fromkeys(span, match)
        return [
            _spelt(words[index : chosen[index].stop], chosen[index].spelling)
            if index in chosen
            else word
            for index, word in enumerate(words)
            if index not in chosen or chosen[index].first == index
        ]

    def _search(self, words: list[Word], first: int) -> Iterator[_Match]:
        """The entries that could stand for the words from `first` up to some later word."""
        paths = {("", 0): 0.0}
        frame = max(0, self._frame(words[first].start) - EARLY_FRAMES)
        if first:
            frame = max(frame, self._frame(words[first - 1].end))
        for stop in range(first + 1, len(words) + 1):
            until = self._frame(words[stop].start) if stop < len(words) else len(self._options)
            # Inside a token, there is no telling which of its characters an entry would replace.
            if until <= frame:
                continue
            for options in self._options[frame:until]:
                if not (paths := self._extend(paths, options)):
                    return
            frame = until
            paths = {path: cost for path, cost in paths.items() if path[0]}
            for (sound, _), cost in paths.items():
                if entry := self._vocabulary.spellings.get(sound):
                    margin = _allowance(sound, words, first, stop) - cost
                    if margin > 0:
                        yield _Match(margin, first, stop, entry)

    def _extend(
        self, paths: dict[tuple[str, int], float], options: list[_Option]
    ) -> dict[tuple[str, int], float]:
        """A path is what it has spelt and its last token. Of equal paths, the cheapest goes on."""
        extended: dict[tuple[str, int], float] = {}
        for (spelt, previous), so_far in paths.items():
            for token, sound, starts_word, cost in options:
                longer = spelt
                if sound and token != previous:
                    longer += sound
                    if longer not in self._vocabulary.prefixes:
                        continue
                    if starts_word and spelt and spelt not in self._vocabulary.breaks:
                        cost += COST_OF_A_SPACE
                if so_far + cost < extended.get((longer, token), MOST_ALLOWANCE):
                    extended[longer, token] = so_far + cost
        return extended

    def _lookalikes(self, words: list[Word]) -> Iterator[_Match]:
        """A name can be spelt in ways that sound the same, and the model may offer only one."""
        run = 0
        for stop, word in enumerate(words, start=1):
            mid_sentence = stop > 1 and not words[stop - 2].mark
            is_name = mid_sentence and word.body.lstrip()[0].isupper()
            run = (run * mid_sentence + 1) if is_name or word.confidence < UNSURE else 0
            for count in range(1, min(run, LONGEST_NAME) + 1):
                heard = "".join(each.body for each in words[stop - count : stop])
                entry = self._vocabulary.nearest(sound_of(heard))
                if entry and len(entry.split()) == count:
                    # Any entry that the model offered comes first, and then the longest name.
                    yield _Match(-1 / count, stop - count, stop, entry)

    def _frame(self, seconds: float) -> int:
        return frame_at(seconds) - self._first_frame


def _allowance(sound: str, words: list[Word], first: int, stop: int) -> float:
    heard = sound_of("".join(word.body for word in words[first:stop]))
    neighbours = words[max(first - 1, 0) : first] + words[stop : stop + 1]
    # When the model is unsure of a word's timing, its tokens show in the frames next door too.
    if heard != sound and any(sound_of(word.body)[:4] == sound[:4] for word in neighbours):
        return 0
    likeness = LEAST_SHARE + (1 - LEAST_SHARE) * Indel.normalized_similarity(heard, sound)
    return min(MOST_ALLOWANCE, ALLOWANCE_PER_LETTER * len(sound) * likeness)


def _spelt(words: list[Word], spelling: str) -> Word:
    """An entry in plain lower case is not verbatim: it still gets a capital to start a sentence."""
    opening, closing = _OPENING.findall(words[0].body)[0], _CLOSING.findall(words[-1].body)[0]
    return replace(
        words[-1],
        body=opening + spelling + closing,
        mark=words[-1].mark.removeprefix(spelling[-1]),
        start=words[0].start,
        confidence=min(word.confidence for word in words),
        verbatim=not (spelling.isalpha() and spelling.islower()),
    )
