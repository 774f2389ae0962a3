"""`granited transcribe`, on the real model."""

import json
import os
import pty
import signal
import subprocess
import tracemalloc

import jiwer
import numpy as np
import pytest

from granited.audio.files import AudioFile, read_samples
from granited.audio.samples import SAMPLE_RATE
from granited.model.words import join
from granited.transcription.transcripts import transcribe_files
from tests.support.session import GRANITED
from tests.support.sounds import encode, silence
from tests.support.speech import corpus, spoken, spoken_file, words

SENTENCE = "Our meeting was moved to the small room upstairs."
ENDLESS = (
    "and then we walked along the river until we came to an old stone bridge where a man was "
    "selling apples from a wooden cart while his dog slept in the shade of the wall"
)


def text_of(model, *files):
    return [join(list(found)) for _, found in transcribe_files(model, map(AudioFile, files))]


def test_each_file_gets_a_line_and_a_broken_one_stops_no_other(session, model, tmp_path):
    video = encode(tmp_path / "a.mp4", spoken(SENTENCE), "aac", 48000, "stereo", video=True)
    quiet = encode(tmp_path / "quiet.wav", silence(3), "pcm_s16le")
    (empty := tmp_path / "empty.mp3").touch()
    piped = spoken_file("Please close the door.").read_bytes()
    result = session.granited("transcribe", video, empty, quiet, "-", input=piped, text=False)
    lines = result.stdout.decode().splitlines()
    assert list(map(words, lines)) == [words(SENTENCE), [], words("Please close the door")]
    assert (result.returncode, result.stderr.decode()) == (1, f"granited: {empty}: is empty\n")


def test_json_has_the_time_and_confidence_of_each_word(session, model, tmp_path):
    speech = spoken(SENTENCE)
    file = encode(tmp_path / "a.flac", np.concatenate([silence(2), speech, silence(2)]), "flac")
    found = json.loads(session.granited("transcribe", file, "--format", "json").stdout)
    assert words(found["text"]) == words(SENTENCE)
    assert " ".join(word["word"] for word in found["words"]) == found["text"]
    times = [time for word in found["words"] for time in (word["start"], word["end"])]
    assert times == sorted(times)
    assert [times[0], times[-1]] == pytest.approx([2, 2 + len(speech) / SAMPLE_RATE], abs=0.6)
    assert all(0.5 < word["confidence"] <= 1 for word in found["words"])


def test_the_output_folder_gets_a_file_each_and_loses_none(session, model, tmp_path):
    files = [encode(tmp_path / name, spoken(SENTENCE), "flac") for name in ("a.flac", "b.c.flac")]
    command = ("transcribe", *files, "--format", "vtt", "--output-dir", tmp_path)
    assert session.granited(*command).returncode == 0
    for name in "a.vtt", "b.c.vtt":
        head, _, _, *lines = (tmp_path / name).read_text().splitlines()
        assert (head, words(" ".join(lines))) == ("WEBVTT", words(SENTENCE))
    again = session.granited(*command)
    assert (again.returncode, again.stderr) == (1, f"granited: {tmp_path}/a.vtt exists already\n")


def test_a_full_disk_is_one_line(session, model):
    result = session.run(
        "sh", "-c", '"$0" transcribe "$1" >/dev/full', GRANITED, spoken_file(SENTENCE)
    )
    assert result.returncode == 1
    assert result.stderr == "granited: cannot go on: No space left on device\n"


def test_a_terminal_shows_progress_and_ctrl_c_ends_a_waiting_pipe(session, model):
    screen, terminal = pty.openpty()
    process = session.spawn(
        *(GRANITED, "transcribe", spoken_file(SENTENCE), "-"),
        stdin=subprocess.PIPE, stdout=terminal, stderr=terminal, env={"TERM": "xterm"},
    )  # fmt: skip
    shown = b""
    while b"upstairs" not in shown or b"100%" not in shown:
        shown += os.read(screen, 4096)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) in (1, 130)
    process.stdin.close()
    os.close(screen)
    os.close(terminal)


def test_the_vocabulary_applies(session, model):
    (session.config_dir / "vocabulary.txt").write_text("UpStairs\n")
    assert "UpStairs" in session.granited("transcribe", spoken_file(SENTENCE)).stdout


def test_speech_with_no_pause_loses_and_doubles_nothing_at_the_joins(model, tmp_path):
    once = spoken(ENDLESS)
    sounding = np.flatnonzero(np.abs(once) > 0.05)
    speech = np.concatenate([silence(0.5), *[once[sounding[0] : sounding[-1]]] * 8, silence(0.5)])
    assert len(speech) > 65 * SAMPLE_RATE
    (text,) = text_of(model, encode(tmp_path / "a.flac", speech, "flac"))
    assert words(text) == words(ENDLESS) * 8
    # Only where the recording starts over can a sentence end.
    assert text.count(".") == text.count("wall.")


def test_memory_does_not_grow_with_the_length(tmp_path):
    class Deaf:
        """An hour is too long for the real model here. The benchmark measures that."""

        def transcribe(self, clips, vocabulary):
            return ([] for _ in clips)

    file = encode(tmp_path / "hour.flac", silence(3600), "flac")
    tracemalloc.start()
    try:
        assert text_of(Deaf(), file) == [""]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 60e6


def test_recordings_in_every_format_are_understood(model):
    rows = corpus("formats")
    for row, text in zip(rows, text_of(model, *(row["path"] for row in rows)), strict=True):
        assert jiwer.wer(" ".join(words(row["text"])), " ".join(words(text))) < 0.1


def test_noise_gives_no_words_and_a_word_on_its_own_stays(model, tmp_path):
    (sneeze,) = (row["path"] for row in corpus("noise") if "sneeze" in row["audio"])
    parts = [spoken(SENTENCE), silence(3), read_samples(sneeze), silence(3), spoken("Thank you.")]
    alone, amid = text_of(model, sneeze, encode(tmp_path / "a.flac", np.concatenate(parts), "flac"))
    assert (alone, words(amid)) == ("", words(f"{SENTENCE} Thank you."))


def test_a_clip_is_one_whole_pass(model):
    longest = max(corpus("libri-1272"), key=lambda row: row["seconds"])["path"]
    assert text_of(model, longest) == list(map(join, model.transcribe([read_samples(longest)])))
