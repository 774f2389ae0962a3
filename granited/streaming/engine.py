"""One dictation's way from samples to text: when to run the model, and on what."""

from dataclasses import replace

from granited.audio.samples import SAMPLE_RATE, Samples
from granited.model.architecture import FRAME, FRAME_SECONDS
from granited.model.encoder import MAX_WINDOW
from granited.model.model import Model
from granited.model.past import MAX_REWIND
from granited.model.vocabulary import Vocabulary
from granited.streaming.bookmark import Bookmark
from granited.streaming.heard import Heard
from granited.streaming.listener import KEPT_BEFORE_SOUND_BLOCKS, Listener
from granited.streaming.gate import BLOCK
from granited.streaming.reconciler import EAGER, Reconciler
from granited.streaming.tape import Tape

P = dict(lead=6, decode=16, overlap=10, patient_wait=2.0, patient_max=3.4, first=0, patience=EAGER, lull=8, skip=True, plead=6, pwindow=16)


def _frame(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


class Engine:
    def __init__(self, model: Model, vocabulary: Vocabulary | None = None, *, patient: bool = False, bookmark: Bookmark = Bookmark()) -> None:
        self.patient = patient
        self.interval = model.encoder.pace.interval
        self.has_words = bool(bookmark.committed)
        self._model, self._vocabulary = model, vocabulary
        self._reader = model.encoder.reader()
        self._tape = Tape(self._reader)
        self._listener = Listener(self._tape, bookmark.position)
        self._reconciler = Reconciler(bookmark.committed)
        self._bookmark = bookmark
        self._spoke_at = bookmark.position
        self._covered_to = -1
        self._droppable = False

    @property
    def hears_a_word(self) -> bool:
        return self._listener.wordless_blocks < 5

    @property
    def silence(self) -> float:
        return (self._listener.position - self._spoke_at) / SAMPLE_RATE

    def feed(self, samples: Samples) -> None:
        self._listener.feed(samples)

    def step(self, *, catch_up=False, ending=False):
        tape, listener = self._tape, self._listener
        while listener.has_waiting:
            listener.hear_next()
            if listener.at_pause:
                if not (self._covered and P["skip"]):
                    self._read(thorough=True)
                heard = self._reconciler.commit(len(self._reconciler.pending), paused=True)
                listener.pause(keep_to=_frame(self._reconciler.committed_to) + 1)
                return heard
            unread = tape.end - tape.read_to
            if (ending or (catch_up and listener.has_waiting)) and unread < 48:
                continue
            lull = listener.wordless_blocks == P["lull"] and listener.word_to > 0 and unread > 0
            if lull or (unread >= self.interval and listener.recording):
                return self._advance(lull)
        return None

    @property
    def _covered(self):
        return self._covered_to >= self._listener.sound_to > 0

    def finish(self):
        if self._listener.recording and not (self._covered and P["skip"]):
            self._listener.flush()
            if self._tape.end:
                self._read(thorough=True)
        return self._reconciler.commit(len(self._reconciler.pending), paused=True, final=True)

    def drop_outdated_pass(self):
        if self._droppable:
            self._reader.interrupt()

    def bookmark(self) -> Bookmark:
        listener, words = self._listener, self._reconciler.recent()
        if listener.recording:
            frame = max(listener.resumed_at, _frame(self._reconciler.committed_to) - 24, self._tape.first)
            position = listener.position_of(frame)
        else:
            frame, position = self._tape.end, listener.position
        shift = frame * FRAME_SECONDS
        return Bookmark(position, tuple(replace(w, start=w.start - shift, end=w.end - shift) for w in words[-24:]))

    def _advance(self, lull):
        rec = self._reconciler
        now = self._tape.end * FRAME_SECONDS
        overdue = bool(rec.pending) and now - rec.pending[0].start >= P["patient_max"]
        self._droppable = not lull
        try:
            self._read(thorough=lull or overdue or not self.patient)
        finally:
            self._droppable = False
        if self.patient:
            count = sum(now - w.end >= P["patient_wait"] for w in rec.pending) if overdue or lull else 0
        else:
            count = rec.ripe(now, P["patience"])
        return rec.commit(count)

    def _read(self, thorough):
        tape, rec, listener = self._tape, self._reconciler, self._listener
        window = self._model.encoder.pace.window
        start = min(tape.end - window, tape.read_to - P["overlap"])
        oldest = _frame(rec.pending[0].start) if rec.pending else tape.end
        if thorough:
            start = min(start, oldest - P["plead" if self.patient else "lead"])
        if start < P["first"]:
            start = 0
        start = max(0, start, tape.end - max(window, MAX_REWIND), tape.first + 1 if tape.first else 0)
        tape.read(start)
        if thorough and listener.wordless_blocks >= P["lull"]:
            self._covered_to = tape.end
        first = max(tape.first, min(start, oldest) - P["decode"])
        rec.revise(self._model.decode(tape.frames_from(first), first, self._vocabulary), first * FRAME_SECONDS)
        if rec.pending:
            self.has_words = True
            self._spoke_at = listener.position_of(min(_frame(rec.pending[-1].end), listener.word_to))
