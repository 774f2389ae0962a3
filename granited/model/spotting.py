"""Biases decoding toward the user's vocabulary, and toward the phrases that plugins listen for.

An entry replaces the words under it if its path through the frames is likely enough. A phrase may
also stand where there is no word: the model learnt from transcripts that leave out "comma".
"""

import functools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from granited.model import allowance
from granited.model.architecture import FRAME_SECONDS
from granited.model.encoder import Frames
from granited.model.lattice import Alphabet, Lattice, Spot
from granited.model.lexicon import Lexicon
from granited.model.passages import Passage, Passages
from granited.model.vocabulary import LONGEST_NAME, Vocabulary, is_verbatim
from granited.model.words import UNSPACED, Word

COST_OF_THE_DRAFT = 1.0
"""For the vocabulary, since the draft spells worse."""
RESTORED_CONFIDENCE = 0.8
_OPENING, _CLOSING = re.compile(r"""\s*[¿¡«„「『("]*"""), re.compile(r"""[»”」』)"]*$""")


_Offer = tuple[Spot, Passage, float]


class _Match(NamedTuple):
    margin: float
    passage: Passage
    spot: Spot
    spelling: str
    is_phrase: bool

    def clashes_with(self, other: _Match) -> bool:
        ours, theirs = self.passage, other.passage
        if ours.first < theirs.stop and theirs.first < ours.stop:
            return True
        if self.spot.sound == other.spot.sound and ours[:2] == theirs[:2]:
            return True
        in_a_gap = not (ours.sound and theirs.sound)
        return (
            in_a_gap and self.spot.first <= other.spot.last and other.spot.first <= self.spot.last
        )


class Spotter:
    """For one reading: `words` were decoded from `frames`, which start at `first_frame`."""

    def __init__(
        self,
        alphabet: Alphabet,
        frames: Frames,
        first_frame: int,
        words: list[Word],
        earlier: Sequence[Word],
    ) -> None:
        self._frames, self._first_frame = frames, first_frame
        self._text = Passages(words, first_frame, alphabet.words)
        # A reading's last word is often half of one: the "comma" of "commander".
        self._earlier = Passages(list(earlier[:-1]), first_frame, alphabet.words)
        self._alphabet, self._draft = alphabet, Lattice(alphabet, frames.draft)

    def respell(self, vocabulary: Vocabulary, phrases: Lexicon) -> list[Word]:
        matches = [*self._entries(vocabulary)] if vocabulary else []
        matches += self._phrases(phrases) if phrases else []
        chosen: list[_Match] = []
        for match in sorted(matches, reverse=True):
            heard = match.passage.sound
            is_wanted = heard in vocabulary.spellings or heard in phrases.spellings
            if (heard == match.spot.sound or not is_wanted) and not any(
                map(match.clashes_with, chosen)
            ):
                chosen.append(match)
        words = list(self._text.words)
        for phrase in (match.passage for match in chosen if match.is_phrase):
            if self._text.follows_stray_capital(phrase, self._final, self._draft):
                word = words[phrase.first - 1]
                words[phrase.first - 1] = replace(word, body=word.body.lower())
        for match in sorted(chosen, key=lambda m: (m.passage[:2], m.spot.first), reverse=True):
            self._write(words, match)
        return words

    @functools.cached_property
    def _final(self) -> Lattice:
        return Lattice(self._alphabet, self._frames)

    def _in_final(self, lexicon: Lexicon, limit: float) -> Iterator[_Offer]:
        for spot in self._final.search(lexicon, limit):
            yield spot, *self._text.under(spot, self._final)

    def _in_draft(self, lexicon: Lexicon, limit: float, surcharge: float = 0) -> Iterator[_Offer]:
        for spot in self._draft.search(lexicon, limit - surcharge):
            passage, cost = self._text.under_draft(spot, self._draft)
            yield spot, passage, cost + surcharge

    def _entries(self, vocabulary: Vocabulary) -> Iterator[_Match]:
        text, limit = self._text, allowance.VOCABULARY_LIMIT
        offers = (
            *self._in_final(vocabulary, limit),
            *self._in_draft(vocabulary, limit, COST_OF_THE_DRAFT),
        )
        for spot, under, cost in (*offers, *self._lookalikes(vocabulary)):
            passage = text.unglued(under, spot.sound)
            if not passage.sound:
                continue
            confidence, is_name = text.confidence(passage, spot.sound), text.is_name(passage.first)
            # Only a guess is cut in two, or "Joanna" would be.
            if passage.glued and (passage.sound != spot.sound or confidence >= allowance.GUESS):
                continue
            margin = allowance.for_entry(spot.sound, passage.sound, confidence, is_name) - cost
            if passage.sound == spot.sound:
                is_meant = margin > 0 or cost == 0
            else:
                is_meant = margin > 0 and not (
                    text.echoes_neighbour(spot, passage)
                    or text.trimmed(passage, spot.sound) != passage
                )
            if is_meant:
                yield _Match(margin, passage, spot, vocabulary.spellings[spot.sound], False)

    def _phrases(self, phrases: Lexicon) -> Iterator[_Match]:
        text = self._text
        for spot, under, cost in self._in_draft(phrases, allowance.PHRASE_LIMIT):
            spelling = phrases.spellings[spot.sound]
            under = text.with_first_word(under, spot, self._draft)
            passage = text.trimmed(text.without_next_word(under, spot, spelling), spot.sound)
            confidence = math.prod(w.confidence for w in text.words[passage.first : passage.stop])
            # The last reading cannot vouch for a word too many, such as the "we" of "comer we".
            fits = passage.stop - passage.first <= len(spelling.split())
            was_heard = fits and self._earlier.holds(spot)
            is_name = bool(passage.sound) and text.is_name(passage.first)
            margin = allowance.for_phrase(spot.sound, passage.sound, confidence, was_heard, is_name)
            margin -= cost
            # "Webno space" is two words run together, but "recap" is one.
            cuts_a_word = passage.glued and " " not in spelling and confidence >= allowance.UNSURE
            if (
                margin > 0
                and not cuts_a_word
                and text.has_room(spot, passage, self._draft)
                and not text.holds_other_speech(spot, passage)
                and not text.echoes_neighbour(spot, passage)
            ):
                passage = text.with_last_syllable(passage, spot.sound, self._final)
                yield _Match(margin, passage, spot, spelling, True)

    def _lookalikes(self, vocabulary: Vocabulary) -> Iterator[_Offer]:
        """A name can be spelt in ways that sound the same, and the model may offer only one."""
        text, cost, run = self._text, allowance.VOCABULARY_LIMIT, 0
        for stop, word in enumerate(text.words, start=1):
            if stop > 1 and text.words[stop - 2].mark:
                run = 0
            run = run + 1 if text.is_name(stop - 1) or word.confidence < allowance.UNSURE else 0
            for first in range(stop - min(run, LONGEST_NAME), stop):
                passage = text.between(first, stop)
                if sound := vocabulary.nearest(passage.sound):
                    yield (
                        Spot(sound, cost, text.starts[first], text.ends[stop - 1] - 1),
                        passage,
                        cost,
                    )

    def _write(self, words: list[Word], match: _Match) -> None:
        first, stop, heard, glued = match.passage
        old = words[first:stop]
        before: list[Word] = []
        if glued:
            time = (self._first_frame + match.spot.first) * FRAME_SECONDS
            *before, old[0] = old[0].cut(glued + 1, time, " ")
        if not match.is_phrase:
            words[first:stop] = [*before, _spelt(old, match.spelling)]
        elif glued or heard != match.spot.sound:
            mark = old[-1].mark if old else self._take_late_mark(words, match)
            words[first:stop] = [*before, *self._phrase(match, mark)]

    def _take_late_mark(self, words: list[Word], match: _Match) -> str:
        """A mark that the model wrote only after an omitted phrase belongs behind it."""
        index = match.passage.first - 1
        if index < 0 or self._frames.tokens[self._text.ends[index] : match.spot.first, 0].any():
            return ""
        mark, words[index] = words[index].mark, replace(words[index], mark="")
        return mark

    def _phrase(self, match: _Match, mark: str) -> list[Word]:
        """Word by word, since one commit may end and the next begin inside it."""
        parts, spot = match.spelling.split(), match.spot
        start = (self._first_frame + spot.first) * FRAME_SECONDS
        each = (spot.last + 1 - spot.first) * FRAME_SECONDS / len(parts)
        space = "" if re.match(f"[{UNSPACED}]", match.spelling) else " "
        words = [
            Word(space + part, "", start + each * n, start + each * (n + 1), RESTORED_CONFIDENCE)
            for n, part in enumerate(parts)
        ]
        return [*words[:-1], replace(words[-1], mark=mark)]


def _spelt(words: list[Word], spelling: str) -> Word:
    opening, closing = _OPENING.findall(words[0].body)[0], _CLOSING.findall(words[-1].body)[0]
    return replace(
        words[-1],
        body=opening + spelling + closing,
        mark=words[-1].mark.removeprefix(spelling[-1]),
        start=words[0].start,
        confidence=min(word.confidence for word in words),
        verbatim=is_verbatim(spelling),
    )
