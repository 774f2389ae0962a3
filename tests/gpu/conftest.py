import runpy
import shutil
from pathlib import Path

import pytest

from granited.model.cache import graph_folder, prepare
from granited.model.gpu.devices import DEVICES
from granited.model.gpu.verdict import Memory, Verdict
from granited.model.settings import ModelSettings
from tests.support.checkpoints import SMALL_SHAPE, write_random_checkpoint

STAND_INS = Path(__file__).with_name("stand_ins")


class Gpus:
    def __init__(self, folder):
        self.folder = folder

    def plug(self, **behaviours):
        for provider, behaviour in behaviours.items():
            (self.folder / provider).write_text(behaviour)

    def loads(self, provider):
        """The id of each process that loaded the model on it."""
        log = self.folder / f"{provider}.log"
        return list(map(int, log.read_text().split())) if log.exists() else []

    def trust(self, provider):
        """As if it had passed its trial, with steps that are few enough for a CPU to take."""
        device = DEVICES[provider]
        folder = graph_folder(ModelSettings(), device.precision)
        Memory(provider, device.fingerprint(), folder, 0).keep(
            Verdict("Stand-in", speed=2, step_seconds=0.4)
        )


@pytest.fixture(scope="session")
def real_graph():
    return prepare(ModelSettings())


@pytest.fixture(scope="session")
def small_checkpoint(tmp_path_factory, real_graph):
    folder = write_random_checkpoint(tmp_path_factory.mktemp("small"), SMALL_SHAPE)
    shutil.copy(real_graph / "tokenizer.json", folder)
    return folder


@pytest.fixture
def gpus(session, monkeypatch, real_graph):
    """Stand-in GPUs, here and in every child, and a cache of the session's own."""
    language = ModelSettings().language_source
    language_graph = graph_folder(language, "int8")
    session.env |= {
        "PYTHONPATH": str(STAND_INS),
        "STAND_IN_GPUS": str(session.root),
        "XDG_CACHE_HOME": str(session.root / "cache"),
    }
    session.enter_here(monkeypatch)
    for provider, device in DEVICES.items():
        monkeypatch.setitem(DEVICES, provider, device)
        # A stand-in reads the CPU's graph, so an empty one spares the build of its own.
        empty = graph_folder(ModelSettings(), device.precision)
        empty.mkdir(parents=True)
        (empty / "sizes.json").write_text("{}")
    graph_folder(ModelSettings(), "int8").symlink_to(real_graph)
    graph_folder(language, "int8").parent.symlink_to(language_graph.parent)
    runpy.run_path(str(STAND_INS / "sitecustomize.py"))
    return Gpus(session.root)
