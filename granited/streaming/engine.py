"""One dictation's way from samples to text: when to run the model, and what to commit."""

from collections.abc import Sequence

from granited.audio.samples import SAMPLE_RATE, Samples
from granited.model.architecture import FRAME_SECONDS, frame_at
from granited.model.lexicon import Lexicon
from granited.model.model import Model
from granited.model.past import MAX_REWIND
from granited.model.vocabulary import Vocabulary
from granited.streaming.bookmark import Bookmark
from granited.streaming.heard import Heard
from granited.streaming.listener import Listener
from granited.streaming.reconciler import Reconciler
from granited.streaming.tape import Tape

OVERLAP_FRAMES = 7
"""Frames this near the end of a reading lacked context, so the next one reads them again."""
LEAD_FRAMES = 5
"""Read again before the first word that is not committed."""
PATIENT_LEAD_FRAMES = 12
OPENING_FRAMES = 16
"""A window that would start this soon after a pause starts at the pause."""
ALIGNED_FRAMES = 24
"""How much committed speech each reading is aligned with."""
CATCH_UP_FRAMES = 48
PATIENT_LONGEST_SECONDS = 3.4
"""With one more step, under 4 s."""
PATIENT_WAIT_SECONDS = 2.0
ENTRY_WAIT_SECONDS = 1.0
NOISE_WORDS = 2
"""A sound with no more words than this may be a cough."""
SECONDS_TO_BECOME_A_WORD = 1.5
SILENT_UPDATE_SAMPLES = 20 * SAMPLE_RATE
"""A long pause has updates too, so that nobody keeps its audio for a bookmark."""


class Engine:
    def __init__(
        self,
        model: Model,
        vocabulary: Vocabulary | None = None,
        *,
        phrases: Sequence[str] = (),
        patient: bool = False,
        bookmark: Bookmark = Bookmark(),  # noqa: B008  (it is frozen)
    ) -> None:
        self.patient = patient
        """Commit at pauses, or after 4 s, from a reading of all that is not committed."""
        self.interval = model.encoder.pace.interval
        """Frames from one step to the next."""
        self.phrases = Lexicon(phrases)
        """What the processors listen for."""
        self._model, self._vocabulary = model, vocabulary
        self._reader = model.encoder.reader()
        self._tape = Tape(self._reader)
        self._listener = Listener(self._tape, bookmark.position, fresh=not bookmark.committed)
        self._text = Reconciler(bookmark.committed)
        self._spoke_at = bookmark.position
        self._covered_to = 0
        self._pass_is_droppable = False

    @property
    def has_words(self) -> bool:
        return bool(self._text.committed or self._text.pending)

    @property
    def hears_a_word(self) -> bool:
        return self._listener.hears_a_word

    @property
    def silence(self) -> float:
        """Seconds since the last word. Sounds that are not words do not count."""
        seconds = (self._listener.position - self._spoke_at) / SAMPLE_RATE
        return seconds - SECONDS_TO_BECOME_A_WORD * bool(self._listener.word_to)

    def feed(self, samples: Samples) -> None:
        self._listener.feed(samples)

    def step(self, *, catch_up: bool = False, ending: bool = False) -> Heard | None:
        """Listen to what was fed, up to the next update if it holds one.

        With `catch_up`, steps are skipped while more audio waits. With `ending`, they are skipped
        altogether, since `finish` is about to read it all.
        """
        listener = self._listener
        while listener.has_waiting:
            listener.hear_next()
            if listener.at_pause:
                heard = self._commit_all()
                listener.pause(keep_to=frame_at(self._text.committed_to) + 1)
                self._covered_to = 0
                return heard
            if not listener.recording and listener.position % SILENT_UPDATE_SAMPLES == 0:
                return Heard(paused=True)
            unread = self._tape.end - self._tape.read_to
            if unread < CATCH_UP_FRAMES and (ending or (catch_up and listener.has_waiting)):
                continue
            # A lull may be the end. Reading now makes the patient mode's long last pass needless.
            if self.patient and listener.at_lull and unread:
                return self._advance(at_lull=True)
            if unread >= self.interval and listener.recording:
                return self._advance(at_lull=False)
        return None

    def finish(self) -> Heard:
        """Call this once `step` has nothing more."""
        self._listener.hear_the_rest()
        if self._listener.recording and self._tape.length:
            return self._commit_all(final=True)
        return self._text.commit(0, paused=True, final=True)

    def drop_outdated_pass(self) -> None:
        """From another thread, at the end: drop a running pass that `finish` would repeat."""
        if self._pass_is_droppable:
            self._reader.interrupt()

    def bookmark(self) -> Bookmark:
        listener = self._listener
        if listener.recording:
            frame = self._oldest_open_frame() - ALIGNED_FRAMES
            frame = max(frame, listener.resumed_at, listener.leader)
            position = listener.position_of(frame)
        else:
            frame, position = self._tape.end, listener.position
        return Bookmark.at(position, frame, self._text.committed)

    def _advance(self, *, at_lull: bool) -> Heard:
        text, now = self._text, self._tape.end * FRAME_SECONDS
        overdue = any(now - word.start >= PATIENT_LONGEST_SECONDS for word in text.pending)
        thorough = at_lull or overdue or not self.patient
        self._pass_is_droppable = self._listener.hears_a_word or not thorough
        try:
            self._read(thorough=thorough)
        finally:
            self._pass_is_droppable = False
        if self._may_be_noise() and not overdue:
            return text.commit(0)
        self._drop_noise()
        if not self.patient:
            return text.commit(min(text.count_ripe(now), self._count_settled(now)))
        return text.commit(
            sum(thorough and now - w.end >= PATIENT_WAIT_SECONDS for w in text.pending)
        )

    def _count_settled(self, now: float) -> int:
        """All pending words but those that could still grow into an entry of the vocabulary."""
        pending = self._text.pending
        if not (self._vocabulary and pending) or now - pending[-1].end > ENTRY_WAIT_SECONDS:
            return len(pending)
        return len(pending) - self._vocabulary.count_unfinished(pending)

    def _commit_all(self, *, final: bool = False) -> Heard:
        # A reading that ends with no mark took the speech to be cut short, and more silence helps.
        if self._covered_to < self._listener.sound_to or not self._text.last_mark:
            if final:
                self._tape.fill_frame()
            words_were_read = self.patient and 0 < self._listener.word_to <= self._covered_to
            self._read(thorough=not words_were_read)
        self._drop_noise()
        return self._text.commit(len(self._text.pending), paused=True, final=final)

    def _read(self, *, thorough: bool) -> None:
        """A thorough reading covers every word that is not committed."""
        tape, listener, text = self._tape, self._listener, self._text
        window, oldest = self._model.encoder.pace.window, self._oldest_open_frame()
        start = min(tape.end - window, tape.read_to - OVERLAP_FRAMES)
        if thorough:
            start = min(start, oldest - (PATIENT_LEAD_FRAMES if self.patient else LEAD_FRAMES))
        if start < listener.resumed_at + OPENING_FRAMES:
            start = min(start, listener.resumed_at)
        tape.read(max(start, tape.end - max(window, MAX_REWIND)))
        if thorough and not listener.hears_a_word:
            self._covered_to = tape.end

        first = max(tape.first, oldest - ALIGNED_FRAMES)
        frames = tape.frames_from(first)
        reading = self._model.decode(frames, first, self._vocabulary, self.phrases, text.pending)
        text.revise(reading, first * FRAME_SECONDS)
        if text.pending:
            ended = min(frame_at(text.pending[-1].end), listener.word_to)
            self._spoke_at = listener.position_of(ended)

    def _oldest_open_frame(self) -> int:
        pending = self._text.pending
        return frame_at(pending[0].start) if pending else max(0, self._tape.read_to - LEAD_FRAMES)

    def _may_be_noise(self) -> bool:
        alone = frame_at(self._text.committed_to) <= self._listener.resumed_at
        return alone and 0 < len(self._text.pending) <= NOISE_WORDS

    def _drop_noise(self) -> None:
        """Heard on its own, without speech before it, the model knows a cough from a word."""
        if self._may_be_noise():
            start = max(self._listener.resumed_at, self._oldest_open_frame() - ALIGNED_FRAMES)
            if self._model.doubts_speech(self._tape.samples_from(start)):
                self._tape.cut(start)
                self._text.pending, self._covered_to = [], 0
