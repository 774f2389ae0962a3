"""The process that holds the model. It lives as long as the socket to the daemon stays open."""

import ctypes
import os
import queue
import resource
import signal
import socket
import sys
import threading
import time
import traceback
from pathlib import Path

import msgspec
import numpy as np

from granited.errors import ConfigError, GranitedError
from granited.inference import messages as say
from granited.inference.messages import LENGTH, ModelStatus, Order, Phase
from granited.language_model.loading import prepare_language_model
from granited.model.encoder import PassInterruptedError
from granited.model.gpu.device import summary
from granited.model.lexicon import Lexicon
from granited.model.loading import load_model
from granited.model.model import Model
from granited.model.sample import read_sample
from granited.model.vocabulary import Vocabulary, load_vocabulary
from granited.streaming.engine import Engine
from granited.streaming.pacing import Pacer

# However short a silence ends a dictation, the speaker gets this long to begin.
_SECONDS_TO_BEGIN = 8


def describe_privately(error: Exception) -> str:
    """The runtime sees only numbers, but any other message may quote what was said."""
    kind = type(error)
    if kind in (RuntimeError, MemoryError) or kind.__module__.startswith("onnxruntime"):
        return summary(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{kind.__name__} at {Path(place.filename).name}:{place.lineno}"


def _return_freed_memory() -> None:
    """glibc would keep it, and the process would only ever grow."""
    ctypes.CDLL(None).malloc_trim(0)


class Worker:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._sending = threading.Lock()
        self._orders: queue.SimpleQueue[Order] = queue.SimpleQueue()
        self._engine: Engine | None = None
        self._finishing: say.Finish | None = None

    def run(self) -> None:
        threading.Thread(target=self._receive, daemon=True).start()
        try:
            self._serve(self._load())
        except GranitedError as error:
            self._send(say.Failure(str(error), final=self._engine is None))
        except Exception as error:
            told = describe_privately(error) if self._engine else summary(error)
            self._send(say.Failure(told, final=False))

    def _send(self, message: say.Message) -> None:
        with self._sending:
            self._connection.sendall(message.encode())

    def _warn(self, text: str) -> None:
        self._send(say.Notice(text))

    def _receive(self) -> None:
        decoder = msgspec.msgpack.Decoder(Order)
        try:
            with self._connection.makefile("rb") as stream:
                while header := stream.read(LENGTH.size):
                    order = decoder.decode(stream.read(*LENGTH.unpack(header)))
                    if isinstance(order, say.Finish | say.Abort) and (engine := self._engine):
                        engine.drop_outdated_pass()
                    self._orders.put(order)
        finally:
            os._exit(0)

    def _load(self) -> Model:
        order = self._orders.get()
        assert isinstance(order, say.Load)

        def progress(phase: Phase, detail: str) -> None:
            self._send(say.Status(ModelStatus(phase, detail)))

        model = load_model(
            order.settings,
            progress,
            failed=order.failed,
            trying=lambda provider: self._send(say.Trying(provider)),
            warn=self._warn,
        )
        # This also warms the model up.
        if not any(word.mark for word in next(model.transcribe([read_sample()]))):
            self._warn(f"{order.settings.id} writes no punctuation; speak the marks")
        self._send(say.Status(ModelStatus("ready", model.reason, model.provider)))
        threading.Thread(target=self._fetch_language_model, args=[order], daemon=True).start()
        return model

    def _fetch_language_model(self, order: say.Load) -> None:
        """Dictation works without it, so a slow network holds nothing up."""
        prepare_language_model(order.settings, lambda *_: None, self._warn)
        _return_freed_memory()
        self._send(say.Fetched())

    def _serve(self, model: Model) -> None:
        pacer = Pacer(model.encoder.pace)
        busy = False
        while True:
            if not busy:
                self._obey(self._orders.get(), model)
            while not self._orders.empty():
                self._obey(self._orders.get(), model)
            try:
                busy = self._engine is not None and self._advance(self._engine, pacer)
            except PassInterruptedError:
                busy = True

    def _obey(self, order: Order, model: Model) -> None:
        match order:
            case say.Begin():
                self._begin, self._finishing = order, None
                self._engine = Engine(model, self._vocabulary(), bookmark=order.bookmark)
            case say.Audio() if self._engine:
                self._engine.feed(np.frombuffer(order.samples, np.float32))
            case say.Configure() if self._engine:
                self._engine.patient, self._engine.phrases = order.patient, Lexicon(order.phrases)
            case say.Finish():
                self._finishing = order
            case say.Abort():
                self._rest()
            case say.Ping():
                self._send(order)

    def _vocabulary(self) -> Vocabulary | None:
        try:
            return load_vocabulary()
        except ConfigError as error:
            self._warn(str(error))
            return None

    def _advance(self, engine: Engine, pacer: Pacer) -> bool:
        """Do one piece of work on the dictation, and say whether there may be more."""
        started = time.perf_counter()
        if heard := engine.step(catch_up=True, ending=self._finishing is not None):
            self._send(say.Update(self._begin.id, heard, engine.bookmark()))
            if not heard.paused:
                engine.interval = pacer.interval_after(time.perf_counter() - started)
            return True
        if self._is_over(engine):
            self._send(say.Update(self._begin.id, engine.finish(), None))
            self._rest()
        return False

    def _rest(self) -> None:
        self._engine = None
        _return_freed_memory()

    def _is_over(self, engine: Engine) -> bool:
        if self._finishing:
            return not (self._finishing.more_audio and engine.hears_a_word)
        if limit := self._begin.end_after_silence:
            return engine.silence >= (limit if engine.has_words else max(limit, _SECONDS_TO_BEGIN))
        return False


if __name__ == "__main__":
    # A core dump would put speech on disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # These reach a whole process group, and the daemon needs its worker until it has finished.
    for ignored in signal.SIGINT, signal.SIGHUP:
        signal.signal(ignored, signal.SIG_IGN)
    Worker(socket.socket(fileno=int(sys.argv[1]))).run()
    os._exit(1)
