"""A GPU that fails never costs a dictation. The model and the worker are real, the GPUs are not."""

import pytest

from granited.inference.recognizer import Recognizer
from granited.model.sample import SAMPLE_FILE, SAMPLE_TEXT, read_sample
from granited.model.settings import ModelSettings
from tests.support.speech import words


async def dictate(device="auto"):
    """The sample, spoken from the moment the model starts to load, must come out whole."""
    reports = []
    recognizer = Recognizer(ModelSettings(device=device), lambda status: None, reports.append)
    try:
        recognition, sample = recognizer.begin(), read_sample()
        recognition.feed(sample[:32_000])
        rest = [sample[at : at + 16_000] for at in range(32_000, len(sample), 16_000)]
        text = ""
        async for heard in recognition:
            text += heard.committed
            if rest:
                recognition.feed(rest.pop(0))
            if not rest:
                recognition.close_audio()
        assert words(text) == words(SAMPLE_TEXT)
        return recognizer.status, reports
    finally:
        await recognizer.close()


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ("raises", "CUDA failure 999: unknown error"),
        ("aborts", "its trial ended with SIGABRT"),
        ("runs out of memory", "out of memory"),
        ("gives NaN", "its output is not a number (NaN)"),
    ],
)
async def test_a_gpu_that_fails_its_trial_is_passed_over_and_the_status_says_why(gpus, fault, why):
    gpus.plug(cuda=fault)
    status, reports = await dictate()
    assert (status.provider, status.detail) == ("cpu", f"cuda: {why}; vulkan: no driver")
    assert not reports


async def test_a_named_device_that_is_missing_is_reported(gpus):
    status, reports = await dictate(device="cuda")
    assert status.provider == "cpu"
    assert reports == ['model.device is "cuda", which cannot be used: no driver']


@pytest.mark.parametrize(
    ("fault", "why"),
    [("aborts", "SIGABRT"), ("runs out of memory", "memory"), ("gives NaN", "NaN")],
)
async def test_a_gpu_that_fails_in_mid_dictation_loses_and_repeats_nothing(gpus, fault, why):
    gpus.plug(cuda=f"{fault} later")
    gpus.trust("cuda")
    status, [report] = await dictate()
    assert status.provider == "cpu"
    assert why in status.detail
    assert report.startswith("the model failed on cuda: ")


async def test_a_trusted_gpu_that_aborts_at_load_gives_way_to_the_next(gpus):
    gpus.plug(cuda="aborts", vulkan="works")
    gpus.trust("cuda")
    gpus.trust("vulkan")
    status, _ = await dictate()
    assert status.provider == "vulkan"
    assert status.detail == (
        "Stand-in, 2.0 times as fast as the CPU; cuda: the worker ended with SIGABRT"
    )


def test_replay_goes_on_when_its_gpu_fails(gpus, session):
    gpus.plug(cuda="raises later")
    gpus.trust("cuda")
    result = session.granited("replay")
    assert words(result.stdout) == words(SAMPLE_TEXT)
    assert result.stderr == "the model failed on cuda: CUDA failure 999: unknown error\n"


def test_transcribe_goes_on_when_its_gpu_fails(gpus, session):
    gpus.plug(cuda="gives NaN")
    gpus.trust("cuda")
    result = session.granited("transcribe", SAMPLE_FILE, SAMPLE_FILE)
    assert list(map(words, result.stdout.splitlines())) == [words(SAMPLE_TEXT)] * 2
    assert result.stderr == "the model failed on cuda: its output is not a number (NaN)\n"
