"""Finds the decoded words that a spot would replace."""

import functools
import re
from bisect import bisect_right
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq

from granited.model.allowance import likeness
from granited.model.architecture import DRIFT_FRAMES, frame_at
from granited.model.lattice import Lattice, Spot
from granited.model.lexicon import sound_of
from granited.model.words import Word

DRAFT_DRIFT = 2
"""The draft may have a token this many frames before or after the final reading has it."""
CONTEXT_FRAMES = 12
NEAR_FRAMES = 4
SHORTEST_ECHO = 3
FEWEST_FRAMES_A_LETTER = 0.55
_LIKE_A_WEAK_ON = "an", "and", "in", "on"
_CLOSE_CALL = 3.5
"""In nats behind the best token."""
_GOES_ON = re.compile(r"(?:[\w,]|\b(?:Mr|Mrs|Ms|Dr|St)\.)$")

_sound_of = functools.lru_cache(maxsize=256)(sound_of)


class Passage(NamedTuple):
    first: int
    stop: int
    """Indexes of words. They are equal for a gap between two."""
    sound: str
    glued: int = 0
    """How many letters of the first word are really the word before, as in "webno space"."""


class Passages:
    """Of one reading, whose frames start at `first_frame`."""

    def __init__(self, words: list[Word], first_frame: int, frequent: set[str]) -> None:
        self.words, self._frequent = words, frequent
        self.sounds = [_sound_of(word.body) for word in words]
        self.starts = [frame_at(word.start) - first_frame for word in words]
        self.ends = [frame_at(word.end) - first_frame for word in words]

    def between(self, first: int, stop: int) -> Passage:
        return Passage(first, stop, "".join(self.sounds[first:stop]))

    def under(self, spot: Spot, final: Lattice) -> tuple[Passage, float]:
        """With the spot's cost, raised for any part of those words that it leaves out."""
        first, stop = bisect_right(self.ends, spot.first), bisect_right(self.starts, spot.last)
        return self._charged(self.between(first, stop), spot, final, 0)

    def under_draft(self, spot: Spot, draft: Lattice) -> tuple[Passage, float]:
        """The same for a spot in the draft. Times differ, so the letters around it decide."""
        shifts = range(-DRAFT_DRIFT, DRAFT_DRIFT + 1)
        firsts = {bisect_right(self.ends, spot.first + shift) for shift in shifts}
        stops = {bisect_right(self.starts, spot.last + shift) for shift in shifts}
        begin, end = spot.first - CONTEXT_FRAMES, spot.last + CONTEXT_FRAMES
        left, right = bisect_right(self.ends, begin), bisect_right(self.starts, end)
        before = draft.letters(begin, spot.first)
        previous = draft.word_before(spot.first)
        after = draft.letters(draft.end_of_word(spot.last), end)

        def misfit(passage: Passage) -> tuple[int, int]:
            ours = self.between(left, passage.first).sound + previous[: passage.glued]
            parts = ours, passage.sound, self.between(passage.stop, right).sound
            distance = sum(map(Indel.distance, parts, (before, spot.sound, after), strict=True))
            return distance, -len(passage.sound)

        options = [self.between(first, stop) for first in firsts for stop in stops if first <= stop]
        options += [
            each._replace(sound=each.sound.removeprefix(previous), glued=len(previous))
            for each in options
            if each.sound and self._begins_with(each.first, previous)
        ]
        passage = min(options, key=misfit)
        return self._charged(passage, spot, draft, DRAFT_DRIFT)

    def holds(self, spot: Spot) -> bool:
        """Some of the words spell the spot, at about its time."""
        return any(
            self.between(first, stop).sound == spot.sound
            for first, start in enumerate(self.starts)
            if abs(start - spot.first) <= DRIFT_FRAMES
            for stop in range(first + 1, len(self.words) + 1)
        )

    def trimmed(self, passage: Passage, sound: str) -> Passage:
        """Without any first or last word that makes it no more like `sound`."""
        first, stop = passage.first, passage.stop
        if stop - first < 2:
            return passage
        options = self.between(first + 1, stop), self._but_last(passage), passage
        best = max(options, key=lambda option: likeness(option.sound, sound))
        return passage if best is passage else self.trimmed(best, sound)

    def without_next_word(self, passage: Passage, spot: Spot, spelling: str) -> Passage:
        """A "the" that follows "parenthesis" is a word, though its letters could be a remnant."""
        last = passage.stop - 1
        if last < passage.first + bool(passage.glued) or self.starts[last] <= spot.last:
            return passage
        word = self.sounds[last]
        is_remnant = any(part.startswith(word) for part in map(sound_of, spelling.split()))
        if word in self._frequent and LCSseq.similarity(word, spot.sound) == len(word):
            return passage if is_remnant else self._but_last(passage)
        return passage

    def with_first_word(self, passage: Passage, spot: Spot, draft: Lattice) -> Passage:
        """Having dropped "parenthesis", the model puts the "close" before it too early."""
        if passage.glued or not passage.first:
            return passage
        index = passage.first - 1
        word, is_near = self.sounds[index], spot.first - self.ends[index] <= NEAR_FRAMES
        is_head = len(word) >= SHORTEST_ECHO and word != spot.sound and spot.sound.startswith(word)
        is_said_twice = draft.letters(spot.first - CONTEXT_FRAMES, spot.first).endswith(word)
        if is_near and is_head and not is_said_twice and not passage.sound.startswith(word):
            return self.between(index, passage.stop)
        return passage

    def with_last_syllable(self, passage: Passage, sound: str, final: Lattice) -> Passage:
        """The model may take a weak "-on" for a word of its own: "semicol and"."""
        ending = "".join(self.sounds[passage.stop : passage.stop + 1])
        if not (passage.sound and sound.endswith(("on", "en")) and ending in _LIKE_A_WEAK_ON):
            return passage
        mark, start = self.words[passage.stop - 1].mark, self.starts[passage.stop]
        lacks_it = passage.sound[-1] != "n" and not mark
        # "Colon and" has it twice if the model nearly wrote the ending there.
        repeats_it = (
            (sound[-2:], ending) == ("on", "and")
            and mark in ("", ",")
            and start - self.ends[passage.stop - 1] <= DRAFT_DRIFT
            and final.cost_of(("on", "in", "en"), start) < _CLOSE_CALL
        )
        if lacks_it or repeats_it:
            return passage._replace(stop=passage.stop + 1, sound=passage.sound + ending)
        return passage

    def follows_stray_capital(self, phrase: Passage, final: Lattice, draft: Lattice) -> bool:
        """An odd phrase makes the model take the word before for a name: "our Web no space"."""
        if (index := phrase.first - 1) < 1 or self.words[index].body.islower():
            return False
        # Capitals around it make a title of it: "Old Town", "Health ampersand Safety".
        around = (each for each in (index - 1, phrase.stop) if each < len(self.words))
        if self.words[index - 1].mark or any(map(self.is_name, around)):
            return False
        lower, start = {self.words[index].body.lower()}, self.starts[index]
        is_close = final.cost_of(lower, start) < _CLOSE_CALL
        return is_close and draft.cost_of(lower, start, DRAFT_DRIFT) == 0

    def unglued(self, passage: Passage, sound: str) -> Passage:
        """Without a word that is stuck in front of `sound`: the "Up" of "Upguards"."""
        head = passage.sound.removesuffix(sound)
        if passage.glued or len(head) < 2 or head == passage.sound:
            return passage
        is_stuck = self._begins_with(passage.first, head)
        return passage._replace(sound=sound, glued=len(head)) if is_stuck else passage

    def confidence(self, passage: Passage, sound: str) -> float:
        """That of the surest word which `sound` would change."""
        span = range(passage.first, passage.stop)
        changed = [index for index in span if self.sounds[index] not in sound] or span
        return max((self.words[index].confidence for index in changed), default=0)

    def is_name(self, index: int) -> bool:
        """It has a capital, and either is rare or starts no sentence."""
        mid_sentence = index > 0 and _GOES_ON.search(self.words[index - 1].text) is not None
        is_rare = self.sounds[index].partition("'")[0] not in self._frequent
        return (mid_sentence or is_rare) and self.words[index].body.lstrip()[0].isupper()

    def echoes_neighbour(self, spot: Spot, passage: Passage) -> bool:
        """When the model is unsure of a word's timing, its tokens show in the frames nearby too."""
        before = after = ""
        if passage.first and spot.first - self.ends[passage.first - 1] <= NEAR_FRAMES:
            before = self.sounds[passage.first - 1]
        if passage.stop < len(self.words) and self.starts[passage.stop] - spot.last <= NEAR_FRAMES:
            after = self.sounds[passage.stop]
        sound, heard = spot.sound, passage.sound
        return sound[:4] in (before[:4], after[:4]) or any(
            (before.endswith(sound[:count]) and not heard.startswith(sound[:count]))
            or (after.startswith(sound[-count:]) and not heard.endswith(sound[-count:]))
            for count in range(SHORTEST_ECHO, len(sound) + 1)
        )

    def has_room(self, spot: Spot, passage: Passage, draft: Lattice) -> bool:
        """There was time to say it, so it is no second reading of the word before."""
        if not passage.first or passage.stop == len(self.words):
            return True
        both = self.sounds[passage.first - 1] + spot.sound
        # The model closes up the gap where it drops a phrase, but the draft has each in its place.
        drafted = draft.letters(spot.first - CONTEXT_FRAMES, spot.last + 1)
        if not passage.sound and drafted.endswith(both):
            return True
        frames = self.starts[passage.stop] - self.starts[passage.first - 1]
        return frames >= len(both) * FEWEST_FRAMES_A_LETTER

    def holds_other_speech(self, spot: Spot, passage: Passage) -> bool:
        """It has a mark inside, or begins long before: "Stopamation" for "Stop, exclamation"."""
        if not passage.sound or passage.glued:
            return False
        is_parted = any(word.mark for word in self.words[passage.first : passage.stop - 1])
        is_misheard = LCSseq.similarity(passage.sound, spot.sound) < len(passage.sound)
        return (is_parted and is_misheard) or spot.first - self.starts[passage.first] > NEAR_FRAMES

    def _but_last(self, passage: Passage) -> Passage:
        sound = passage.sound.removesuffix(self.sounds[passage.stop - 1])
        return passage._replace(stop=passage.stop - 1, sound=sound)

    def _begins_with(self, index: int, word: str) -> bool:
        head = _sound_of(self.words[index].body[: len(word) + 1])
        return bool(word) and head == word != self.sounds[index]

    def _charged(
        self, passage: Passage, spot: Spot, lattice: Lattice, drift: int
    ) -> tuple[Passage, float]:
        if passage.first == passage.stop:
            return passage, spot.cost
        start = spot.first if passage.glued else self.starts[passage.first] + drift
        left_out = lattice.silences[start : spot.first]
        end = max(0, self.ends[passage.stop - 1] - drift)
        left_out += lattice.silences[lattice.end_of_word(spot.last) : end]
        return passage, spot.cost + sum(left_out)
