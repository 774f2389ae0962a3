"""The real worker, through the daemon's hold on it."""

import asyncio
import signal
import socket
import sys

import numpy as np
import psutil
import pytest

from granited.errors import ModelError
from granited.inference import process
from granited.inference import recognizer as supervision
from granited.inference.recognizer import Recognizer
from granited.model.cache import graph_folder
from granited.model.settings import ModelSettings
from tests.support.speech import spoken, words

SENTENCE = "The weather is lovely now, and we will walk along the river and have lunch outside."
SILENCE = np.zeros(16_000, np.float32)
CARELESS_WORKER = """
import runpy
from granited.streaming.engine import Engine

Engine.step = lambda *_, **__: {}["marmalade"]
runpy.run_module("granited.inference.worker", run_name="__main__")
"""


@pytest.fixture
async def start(session, monkeypatch, model):
    session.enter_here(monkeypatch)
    started = []

    def start(**settings):
        started.append(Recognizer(ModelSettings(device="cpu", **settings), print, print))
        return started[-1]

    yield start
    for recognizer in started:
        await recognizer.close()
    assert not workers()


def workers():
    children = psutil.Process().children()
    return [
        c for c in children if c.status() != "zombie" and "granited.inference.worker" in c.cmdline()
    ]


async def heard_in(recognition):
    return words("".join([heard.committed async for heard in recognition]))


async def dictate(recognizer, audio):
    recognition = recognizer.begin()
    recognition.feed(audio)
    recognition.close_audio()
    return await heard_in(recognition)


async def test_speech_during_loading_is_kept(start):
    assert await dictate(start(), spoken(SENTENCE)) == words(SENTENCE)


async def test_the_language_model_is_fetched_beside_dictation_and_rest(
    start, monkeypatch, tmp_path
):
    speech, built = spoken(SENTENCE), graph_folder(ModelSettings(), "int8")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (folder := graph_folder(ModelSettings(), "int8")).parent.mkdir(parents=True)
    folder.symlink_to(built)
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent_hub.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "600")
        monkeypatch.setenv("no_proxy", "*")
        recognizer = start(language_model="example/not-yet-fetched", unload_after_seconds=0.1)
        assert await asyncio.wait_for(dictate(recognizer, speech), 60) == words(SENTENCE)
        silent_hub.settimeout(30)
        with silent_hub.accept()[0] as download:
            assert b"example/not-yet-fetched" in download.recv(1024)
            await asyncio.sleep(0.5)
            assert recognizer.status.phase == "ready"


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
async def test_a_worker_that_dies_or_hangs_loses_and_repeats_nothing(start, monkeypatch, blow):
    monkeypatch.setattr(supervision, "HUNG_SECONDS", 3)
    monkeypatch.setattr(supervision, "PING_SECONDS", 0.2)
    recognition, speech = start().begin(), spoken(SENTENCE)
    recognition.feed(speech[:48_000])
    before = ""
    async for heard in recognition:
        if before := heard.committed:
            break
    workers()[0].send_signal(blow)
    recognition.feed(speech[48_000:])
    recognition.close_audio()
    assert words(before) + await heard_in(recognition) == words(SENTENCE)


async def test_after_the_key_comes_up_it_listens_to_the_end_of_the_word(start):
    recognizer, speech = start(), spoken("We will meet on Wednesday")
    await recognizer.load()
    key_up = np.flatnonzero(np.abs(speech) > 0.05)[-1] - 3200
    recognition = recognizer.begin()
    recognition.feed(speech[:key_up])
    recognition.finish()
    await asyncio.sleep(0.5)
    recognition.feed(np.concatenate([speech[key_up:], SILENCE[:3200]]))
    assert await heard_in(recognition) == words("We will meet on Wednesday")


async def test_silence_ends_it_only_after_the_speaker_has_begun(start):
    recognizer = start()
    await recognizer.load()
    recognition = recognizer.begin(end_after_silence=1.2)
    recognition.feed(np.tile(SILENCE, 3))
    await asyncio.sleep(0.5)
    recognition.feed(np.concatenate([spoken("Good morning."), SILENCE, SILENCE]))
    assert await heard_in(recognition) == ["good", "morning"]


async def test_an_aborted_dictation_does_not_leak_into_the_next(start):
    recognizer = start()
    await recognizer.load()
    recognizer.begin().feed(spoken(SENTENCE))
    assert await dictate(recognizer, spoken("Good morning.")) == ["good", "morning"]


async def test_an_idle_model_is_unloaded_and_comes_back_for_speech(start):
    recognizer = start(unload_after_seconds=0.1)
    await recognizer.load()
    while workers():
        await asyncio.sleep(0.05)
    assert recognizer.status.phase == "unloaded"
    assert await dictate(recognizer, spoken("Good morning.")) == ["good", "morning"]


async def test_the_vocabulary_applies_with_no_restart(start, session):
    recognizer, speech = start(), spoken("I use it every day at work.")
    assert "everyday" not in await dictate(recognizer, speech)
    session.granited("vocabulary", "add", "EveryDay", check=True)
    assert "everyday" in await dictate(recognizer, speech)


async def test_a_model_that_cannot_load_says_why(start, session):
    with pytest.raises(ModelError, match=r"config\.json is missing"):
        await start(id=str(session.home)).load()


@pytest.mark.parametrize(
    ("worker", "why"),
    [
        (("/gone/python",), "cannot start the model's process: .*/gone/python"),
        (("sh", "-c", "exec sleep 600"), "the worker hung"),
        (("sh", "-c", "kill -35 $$"), "the worker ended with status -35"),
    ],
)
async def test_a_worker_that_never_answers_ends_the_dictation(start, monkeypatch, worker, why):
    monkeypatch.setattr(process, "WORKER", worker)
    monkeypatch.setattr(supervision, "LOAD_SECONDS", 0.1 if "hung" in why else 60)
    with pytest.raises(ModelError, match=why):
        await asyncio.wait_for(dictate(start(), SILENCE), 30)


async def test_a_fault_in_the_worker_says_where_but_quotes_no_text(start, monkeypatch):
    monkeypatch.setattr(process, "WORKER", (sys.executable, "-c", CARELESS_WORKER))
    monkeypatch.setattr(supervision, "_CPU_FAILURES", 1)
    with pytest.raises(ModelError, match=r"^the model fails: KeyError at <string>:5$"):
        await dictate(start(), SILENCE)
