"""The cues, on real PipeWire and through the real model."""

import numpy as np
import pytest
from granited_plugins.feedback import sounds

import granited
from granited.audio.files import read_samples
from granited.audio.samples import SAMPLE_RATE
from granited.streaming.replay import replay
from tests.support.session import wait_for
from tests.support.speech import spoken, words


@pytest.fixture
def played(monkeypatch):
    cues = []
    monkeypatch.setattr(sounds.Sounds, "play", lambda _, cue: cues.append(cue))
    return cues


@pytest.mark.parametrize("reason, cue", [("stop", "stop"), ("cancel", "cancel")])
def test_the_start_cue_waits_for_samples_and_sounds_once(load, played, reason, cue):
    plugin = load()
    plugin.send(granited.StateChanged("listening"))
    assert played == []
    plugin.send(granited.Level(-50))
    plugin.send(granited.Level(-20))
    plugin.send(granited.StateChanged("finishing"))
    assert played == ["start"]
    plugin.finish(reason)
    assert played == ["start", cue]


def test_sounds_can_be_switched_off(load, played):
    load(sounds=False).listen()
    assert played == []


@pytest.mark.parametrize("players", [[("pw-play",)], [("false",), ("paplay",)]])
def test_the_cue_reaches_the_speakers(session, pipewire, load, monkeypatch, players):
    monkeypatch.setattr(sounds, "PLAYERS", players)
    pipewire.pactl("set-default-sink", "mic_in")
    form = ("--raw", "--format=float32le", "--rate=16000", "--channels=1", "--latency-msec=20")
    heard = session.root / "heard"
    with heard.open("wb") as output:
        session.spawn("parec", "--device=mic_in.monitor", *form, stdout=output)
    wait_for(lambda: heard.stat().st_size)
    load().listen()

    def loudness(hz):
        samples = np.fromfile(heard, np.float32)
        return abs(samples @ np.exp(2j * np.pi * hz * np.arange(len(samples)) / SAMPLE_RATE))

    wait_for(lambda: min(map(loudness, sounds.NOTES_HZ["start"])) > 20)
    assert loudness(500) < 5


def cue_samples(name, volume, tmp_path):
    (tmp_path / "cue.wav").write_bytes(sounds.render(name, volume))
    return read_samples(tmp_path / "cue.wav")


def room(seconds):
    return np.random.default_rng(0).normal(0, 0.001, int(seconds * SAMPLE_RATE)).astype(np.float32)


def mix(track, sound, seconds):
    start = int(seconds * SAMPLE_RATE)
    track[start : start + len(sound)] += sound
    return track


@pytest.mark.parametrize("volume", [0.03, 0.3, 1])
def test_cues_alone_give_no_text_not_even_tentative(model, tmp_path, volume):
    track = room(4)
    for seconds, name in [(0.1, "stop"), (0.55, "start"), (2.5, "cancel")]:
        mix(track, cue_samples(name, volume, tmp_path), seconds)
    assert [heard for heard in replay(model, track) if heard.committed or heard.tentative] == []


@pytest.mark.parametrize("cue_at", [0.2, 0.55, 0.9])
def test_the_start_cue_changes_no_word_that_it_falls_on(model, tmp_path, cue_at):
    sentence = "Please send the report to me today."
    track = mix(room(4), 0.5 * spoken(sentence), 0.5)
    mix(track, cue_samples("start", 0.3, tmp_path), cue_at)
    assert words("".join(heard.committed for heard in replay(model, track))) == words(sentence)
