"""The live path, on the real model."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.dictations import recordings
from benchmarks.scoring import percent, word_errors
from granited.audio.samples import SAMPLE_RATE
from granited.model.architecture import FRAME
from granited.model.encoder import Pace
from granited.model.words import join, letters
from granited.streaming.engine import Engine
from granited.streaming.pacing import Pacer
from granited.streaming.replay import replay
from tests.support.speech import VOICES, spoken, words

SENTENCE = "The weather is lovely now, and we will walk along the river and have lunch outside."


def room(seconds, level=3e-4):
    return np.random.default_rng(0).normal(0, level, int(seconds * SAMPLE_RATE)).astype("f")


def trimmed(samples):
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    return samples[loud[0] : loud[-1]]


def typed(model, audio, **options):
    return "".join(heard.committed for heard in replay(model, audio, **options)).strip()


class Watched:
    """The real encoder, noting how many frames each live step reads."""

    def __init__(self, model):
        self.model, self.windows = replace(model, encoder=self), []
        self._real = model.encoder
        self.pace, self.read_clips = self._real.pace, self._real.read_clips

    def reader(self):
        self._reader = self._real.reader()
        return self

    def read(self, samples, *rest):
        self.windows.append(len(samples) // FRAME)
        return self._reader.read(samples, *rest)


@pytest.mark.parametrize("patient", [False, True])
def test_a_sentence_is_committed_while_it_is_spoken(model, patient):
    *live, last = replay(model, spoken(SENTENCE), patient=patient)
    early = "".join(heard.committed for heard in live)
    assert words(early + last.committed) == words(SENTENCE)
    assert len(words(early)) >= (3 if patient else 10)
    assert "." not in early and last.committed.endswith(".")


def test_patient_commits_wait_at_most_four_seconds(model):
    engine, speech = Engine(model, patient=True), spoken(SENTENCE)
    engine.feed(speech[: 4 * SAMPLE_RATE])
    updates = list(iter(engine.step, None))
    assert not any(heard.committed for heard in updates[:3])
    assert words("".join(heard.committed for heard in updates))[:2] == ["the", "weather"]


def test_the_updates_are_the_same_however_the_audio_is_chunked(model):
    audio = np.concatenate([spoken("Good morning."), room(1), spoken("How are you?")])
    expected = list(replay(model, audio))
    for seed, cuts in enumerate([3, 40, 900]):
        chunks = np.split(
            audio, np.sort(np.random.default_rng(seed).integers(len(audio), size=cuts))
        )
        assert list(replay(model, chunks)) == expected


@pytest.mark.parametrize("gain", [0.003, 4])
def test_quiet_and_clipping_microphones(model, gain):
    audio = np.concatenate([room(2), spoken(SENTENCE), room(1)])
    assert words(typed(model, (audio * gain).clip(-1, 1))) == words(SENTENCE)


def test_steady_noise_ten_decibels_down_still_shows_the_pauses(model):
    speech = spoken(SENTENCE)
    audio = np.concatenate([room(2), speech, room(2)])
    *live, _ = replay(model, audio + room(30, speech.std() / 10**0.5)[: len(audio)])
    assert words("".join(heard.committed for heard in live)) == words(SENTENCE)
    assert live[-1].paused


def test_speech_from_the_first_sample_to_the_last(model):
    speech = trimmed(spoken("Seven people came to the meeting"))
    assert words(typed(model, speech)) == words("Seven people came to the meeting")


@pytest.mark.parametrize("voice", VOICES)
def test_one_word(model, voice):
    assert words(typed(model, np.concatenate([room(1), spoken("Forward.", voice)]))) == ["forward"]


def test_real_repeats(model):
    text = "It was a very very long day, and that that was all we knew."
    assert words(typed(model, spoken(text))) == words(text)


def test_a_pause_for_thought_leaves_no_full_stop_and_no_capital(model):
    speech = spoken("I would like to book a table for the whole family next week.")
    [whole] = model.transcribe([speech])
    after = int(next(word for word in whole if word.body == " for").start * SAMPLE_RATE)
    # The closure of the "f" is the quietest moment near there.
    cut = min(range(after - 4000, after + 800, 160), key=lambda at: speech[at : at + 320].std())
    audio = np.concatenate([speech[:cut], room(3), speech[cut:]])
    assert "book a table for the whole family" in typed(model, audio).replace(",", "")


def test_a_minute_of_silence_costs_next_to_nothing_and_repeats_nothing(model):
    watched = Watched(model)
    first, second = "This is the first sentence.", "Here comes another one."
    assert typed(watched.model, [spoken(first), room(60), spoken(second)]) == f"{first} {second}"
    assert len(watched.windows) < 16


def test_steps_stay_small_in_speech_with_no_pause(model):
    watched = Watched(model)
    text = typed(watched.model, [trimmed(spoken(SENTENCE))] * 6)
    assert words(text) == words(SENTENCE) * 6
    assert max(watched.windows) <= 40


def test_catching_up_skips_steps_and_loses_no_words(model):
    watched = Watched(model)
    engine = Engine(watched.model)
    engine.feed(np.tile(spoken(SENTENCE), 2))
    updates = [*iter(lambda: engine.step(catch_up=True), None), engine.finish()]
    assert words("".join(heard.committed for heard in updates)) == words(SENTENCE) * 2
    assert len(watched.windows) <= 6


def test_finishing_runs_no_pass_when_the_last_one_covered_the_speech(model):
    watched = Watched(model)
    engine = Engine(watched.model)
    engine.feed(np.concatenate([spoken(SENTENCE), room(1)]))
    text = "".join(heard.committed for heard in iter(engine.step, None))
    watched.windows.clear()
    assert (words(text), engine.finish().committed, watched.windows) == (words(SENTENCE), ".", [])


@pytest.mark.parametrize("steps", [1, 4, 7, 10, 13, 16])
def test_a_new_engine_takes_up_from_any_bookmark(model, steps):
    audio = np.concatenate([spoken(SENTENCE), room(1.5), spoken("Bring a warm coat.")])
    first = Engine(model)
    first.feed(audio)
    updates = list(itertools.islice(iter(first.step, None), steps))
    second = Engine(model, bookmark=first.bookmark())
    second.feed(audio[first.bookmark().position :])
    updates += [*iter(second.step, None), second.finish()]
    text = "".join(heard.committed for heard in updates)
    assert words(text) == words(f"{SENTENCE} Bring a warm coat.")
    assert "outside. " in text


def test_a_long_silence_moves_the_bookmark_on(model):
    engine = Engine(model)
    engine.feed(room(45))
    bookmarks = [engine.bookmark().position / SAMPLE_RATE for _ in iter(engine.step, None)]
    assert bookmarks[-2:] == [20, 40]


def test_sounds_that_are_not_words_count_as_silence(model):
    engine = Engine(model)
    engine.feed(np.concatenate([spoken("Good morning."), clicks()]))
    assert words("".join(h.committed for h in iter(engine.step, None))) == ["good", "morning"]
    assert 3 < engine.silence < 6


def clicks():
    audio = room(5)
    for at in range(4000, len(audio) - 400, 3100):
        audio[at : at + 400] += room(0.025, 0.3) * np.geomspace(1, 0.01, 400)
    return audio


def fan():
    hum = 0.05 * np.sin(np.arange(5 * SAMPLE_RATE) * 2 * np.pi * 120 / SAMPLE_RATE)
    return (hum + np.convolve(room(5, 0.02), np.ones(8) / 4, "same")).astype("f")


@pytest.mark.parametrize("audio", [room(0), room(0.01), room(5, 0), fan(), clicks()])
def test_no_words_from_nothing(model, audio):
    assert typed(model, audio) == ""


def test_a_faster_machine_steps_more_often():
    def interval(cost):
        return Pacer(Pace(interval=6, window=14)).interval_after(cost)

    assert [interval(cost) for cost in (0.001, 0.017, 0.034, 2)] == [1, 3, 6, 6]


def test_no_words_from_recorded_noise(model):
    assert {typed(model, clip.samples) for clip in recordings("noise")} == {""}


def test_as_many_recorded_single_words_are_right_as_in_a_whole_pass(model):
    clips = recordings("short")
    wholes = map(join, model.transcribe(clip.samples for clip in clips))
    whole = sum(letters(text) == clip.text for clip, text in zip(clips, wholes, strict=True))
    assert sum(letters(typed(model, clip.samples)) == clip.text for clip in clips) >= whole


@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "ja", "pt"])
def test_every_language_streams(model, language):
    clips = [clip for clip in recordings("multilingual") if clip.language == language][:4]
    runs = [list(replay(model, clip.samples)) for clip in clips]
    texts = ["".join(heard.committed for heard in run) for run in runs]
    wholes = list(map(join, model.transcribe(clip.samples for clip in clips)))
    assert all(sum(bool(heard.committed) for heard in run) > 1 for run in runs)
    # Four clips hold some thirty words. The benchmark has the finer figure.
    assert percent(word_errors(clips, texts)) <= percent(word_errors(clips, wholes)) + 7
