"""Passes audio through the gate and onto the tape, leaving out the middle of long pauses."""

from collections import deque

import numpy as np

from granited.audio.samples import Samples
from granited.model.architecture import FRAME
from granited.streaming.gate import BLOCK, Gate, Hearing
from granited.streaming.tape import Tape

PAUSE_BLOCKS = 30
KEPT_AFTER_SOUND_FRAMES = 4
KEPT_BEFORE_SOUND_BLOCKS = 12


class Listener:
    def __init__(self, tape: Tape, position: int) -> None:
        self._tape = tape
        self._gate = Gate()
        self._waiting: deque[Samples] = deque()
        self._remainder: Samples = np.zeros(0, np.float32)
        self._onset: deque[Samples] = deque(maxlen=KEPT_BEFORE_SOUND_BLOCKS)
        self._quiet_blocks = 0
        self.sound_to = 0
        self.position = position
        """Samples heard so far."""
        self.recording = True
        """It starts open: the first sample may be speech, and nothing is known of the room yet."""
        self.resumed_at = 0
        """The frame at which the tape last started to run."""
        self.word_to = 0
        """The frame by which the last sound that was loud enough for a word had ended."""
        self.wordless_blocks = 0

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    @property
    def at_pause(self) -> bool:
        return self.recording and self._quiet_blocks >= PAUSE_BLOCKS

    def feed(self, samples: Samples) -> None:
        samples = np.concatenate([self._remainder, samples])
        whole = len(samples) // BLOCK * BLOCK
        self._waiting.extend(samples[:whole].reshape(-1, BLOCK))
        self._remainder = samples[whole:]

    def hear_next(self) -> None:
        block = self._waiting.popleft()
        self.position += BLOCK
        hearing = self._gate.hear(block)
        self._quiet_blocks = 0 if hearing else self._quiet_blocks + 1
        self.wordless_blocks = 0 if hearing == Hearing.WORD else self.wordless_blocks + 1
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
        self._tape.cut(min(end, self._tape.end))

    def flush(self) -> None:
        """Put the last samples on the tape, and fill their frame, or the model would ignore it."""
        self._tape.add(self._remainder)
        self._tape.add(np.zeros(-self._tape.length % FRAME, np.float32))

    def position_of(self, frame: int) -> int:
        """The sample of the dictation at a frame since the tape last started to run."""
        return self.position - (self._tape.length - frame * FRAME)
