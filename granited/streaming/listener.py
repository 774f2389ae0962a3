"""Passes audio through the gate and onto the tape, leaving out the middle of long pauses."""

import itertools
from collections import deque

import numpy as np

from granited.audio.samples import Samples
from granited.model.architecture import FRAME
from granited.streaming.gate import BLOCK, Gate, Hearing
from granited.streaming.tape import Tape

WORD_GAP_BLOCKS = 5
"""A shorter quiet may be inside a word."""
LULL_BLOCKS = 7
PAUSE_BLOCKS = 30
# The model is shown every pause as under a second, so a long one does not force a full stop.
KEPT_AFTER_SOUND_FRAMES = 4
KEPT_BEFORE_SOUND_BLOCKS = 16
_OPENING_BLOCKS = 24
_LEADER_FRAMES = 3


class Listener:
    def __init__(self, tape: Tape, position: int, *, fresh: bool) -> None:
        self._tape = tape
        self._gate = Gate()
        self._waiting: deque[Samples] = deque()
        self._remainder: Samples = np.zeros(0, np.float32)
        self._onset: deque[Samples] = deque(maxlen=KEPT_BEFORE_SOUND_BLOCKS)
        self._quiet_blocks = 0
        self._wordless_blocks = WORD_GAP_BLOCKS
        self._opening = fresh
        self.leader = 0
        """Frames of silence before the first sample."""
        self.position = position
        """Samples heard so far."""
        self.recording = True
        """It starts open: the first sample may be speech, and nothing is known of the room yet."""
        self.resumed_at = 0
        """The frame at which the tape last started to run."""
        self.sound_to = 1
        """The frame by which the last sound had ended."""
        self.word_to = 0
        """The same, for sound loud enough to be a word."""

    @property
    def has_waiting(self) -> bool:
        return len(self._waiting) >= (_OPENING_BLOCKS if self._opening else 1)

    @property
    def hears_a_word(self) -> bool:
        return self._wordless_blocks < WORD_GAP_BLOCKS

    @property
    def at_lull(self) -> bool:
        return self.word_to > 0 and self._wordless_blocks == LULL_BLOCKS

    @property
    def at_pause(self) -> bool:
        return self.recording and self._quiet_blocks >= PAUSE_BLOCKS

    def feed(self, samples: Samples) -> None:
        samples = np.concatenate([self._remainder, samples])
        whole = len(samples) // BLOCK * BLOCK
        self._waiting.extend(samples[:whole].reshape(-1, BLOCK))
        self._remainder = samples[whole:]

    def hear_next(self) -> None:
        if self._opening:
            self._opening = False
            self._add_leader()
        block = self._waiting.popleft()
        self.position += BLOCK
        hearing = self._gate.hear(block)
        self._quiet_blocks = 0 if hearing else self._quiet_blocks + 1
        self._wordless_blocks = 0 if hearing == Hearing.WORD else self._wordless_blocks + 1
        if self.recording:
            self._tape.add(block)
        else:
            self._onset.append(block)
            if hearing:
                self.recording, self.resumed_at = True, self._tape.end
                self._tape.add(np.concatenate(self._onset))
                self._onset.clear()
        if hearing:
            self.sound_to = self._tape.end + 1
        if hearing == Hearing.WORD:
            self.word_to = self._tape.end + 1

    def pause(self, keep_to: int) -> None:
        """Stop the tape, and cut it a little after the last sound, but not before `keep_to`."""
        self.recording = False
        end = max(self.sound_to + KEPT_AFTER_SOUND_FRAMES, keep_to, self.resumed_at)
        end = min(end, self._tape.end)
        self._onset.extend(self._tape.samples_from(end).reshape(-1, BLOCK))
        self._tape.cut(end)
        self.sound_to = self.word_to = 0

    def hear_the_rest(self) -> None:
        """No more audio comes."""
        while self._waiting:
            self.hear_next()
        if self.recording:
            self._tape.add(self._remainder)

    def position_of(self, frame: int) -> int:
        """The sample of the dictation at a frame since the tape last started to run."""
        return self.position - (self._tape.length - frame * FRAME)

    def _add_leader(self) -> None:
        """The model often drops a word that starts on the first sample, unless silence leads in."""
        power = [block.var() for block in itertools.islice(self._waiting, _OPENING_BLOCKS)]
        # A steady room has no such contrast, and speech that starts later is loud only later.
        if max(power[: len(power) // 4 + 1]) > max(max(power) / 10, 20 * min(power)):
            self.leader = _LEADER_FRAMES
            self._tape.add(np.zeros(_LEADER_FRAMES * FRAME, np.float32))
