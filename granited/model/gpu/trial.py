"""Tries a GPU out in a process of its own, which a bad driver is free to abort."""

import os
import resource
import signal
import subprocess
import sys
import timeit

import msgspec
import numpy as np

from granited.errors import ModelError
from granited.model.architecture import FRAME
from granited.model.cache import Progress, graph_folder, prepare
from granited.model.cpu import CpuEncoder
from granited.model.decoder import Decoder
from granited.model.encoder import Encoder, Frames
from granited.model.gpu.device import OUT_OF_MEMORY, UnavailableError, summary
from granited.model.gpu.devices import DEVICES
from granited.model.gpu.verdict import Verdict
from granited.model.guard import Guard
from granited.model.sample import SAMPLE_TEXT, read_sample
from granited.model.settings import ModelSettings, Provider
from granited.model.words import join, letters

PATIENCE_SECONDS = 50
_FROM_OUTSIDE = (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)


class _Request(msgspec.Struct):
    provider: Provider
    settings: ModelSettings
    seconds: int
    name_only: bool


def try_out(provider: Provider, settings: ModelSettings, progress: Progress) -> Verdict:
    """A GPU's graph takes 1 GB, so it is built only once there is a card to run it."""
    found = _ask_child(_Request(provider, settings, PATIENCE_SECONDS, name_only=True))
    if found.fault:
        return found
    try:
        prepare(settings, DEVICES[provider].precision, progress)
    except ModelError as error:
        return Verdict(fault=str(error), lasting=False)
    return _ask_child(_Request(provider, settings, PATIENCE_SECONDS, name_only=False))


def _ask_child(request: _Request) -> Verdict:
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=msgspec.json.encode(request),
        capture_output=True,
        check=False,
    )
    if child.returncode == 0 and child.stdout:
        return msgspec.json.decode(child.stdout, type=Verdict)
    if child.returncode >= 0:
        return Verdict(fault=f"its trial ended with status {child.returncode}")
    ending = signal.Signals(-child.returncode)
    fault = "its trial hung" if ending == signal.SIGALRM else f"its trial ended with {ending.name}"
    return Verdict(fault=fault, lasting=ending not in _FROM_OUTSIDE)


def _examine(encoder: Encoder, decoder: Decoder) -> tuple[str, float, float]:
    """Its reading of the sample, and the seconds that a pass over that and a live step take."""
    sample, encoder = read_sample(), Guard(encoder)
    window, reader = np.resize(sample, encoder.pace.window * FRAME), encoder.reader()
    readings: list[Frames] = []
    whole = timeit.repeat(lambda: readings.extend(encoder.read_clips([sample])), number=1, repeat=2)
    step = timeit.repeat(lambda: reader.read(window, 0, None), number=1, repeat=3)
    return letters(join(decoder.decode(readings[-1]))), min(whole), min(step)


def _judge(request: _Request) -> Verdict:
    device, settings = DEVICES[request.provider], request.settings
    card = device.card()
    if request.name_only:
        return Verdict(card)
    folder = graph_folder(settings, "int8")
    decoder = Decoder(folder)
    text, whole, step = _examine(device.load(graph_folder(settings, device.precision)), decoder)
    cpu_text, cpu_whole, cpu_step = _examine(CpuEncoder(folder, settings.threads), decoder)
    # Another checkpoint may hear the sample differently, but then it does so on the CPU too.
    if text not in (letters(SAMPLE_TEXT), cpu_text):
        return Verdict(card, "it transcribes the sample wrongly")
    return Verdict(card, speed=min(cpu_whole / whole, cpu_step / step), step_seconds=step)


def _answer_parent() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    request = msgspec.json.decode(sys.stdin.buffer.read(), type=_Request)
    signal.alarm(request.seconds)
    # Drivers print to standard output.
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        try:
            verdict = _judge(request)
        except Exception as error:
            fault = summary(error)
            passing = fault == OUT_OF_MEMORY or isinstance(error, UnavailableError)
            verdict = Verdict(fault=fault, lasting=not passing)
        answer.write(msgspec.json.encode(verdict))
    # Some also crash while they are unloaded.
    os._exit(0)


if __name__ == "__main__":
    _answer_parent()
