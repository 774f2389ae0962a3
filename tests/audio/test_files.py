import http.server
import os
import threading
import wave

import numpy as np
import pytest

from granited.audio.files import AudioFile, read_samples
from granited.audio.samples import SAMPLE_RATE
from granited.errors import AudioFileError
from tests.support.sounds import encode, pitch, sounding_seconds, tone

KINDS = [
    ("a.wav", "pcm_u8", 8000, "mono"),
    ("a.wav", "pcm_mulaw", 8000, "mono"),
    ("a.wav", "pcm_s24le", 96000, "5.1"),
    ("a.wav", "pcm_f64le", 44100, "stereo"),
    ("a.flac", "flac", 22050, "stereo"),
    ("a.mp3", "mp3", 44100, "stereo"),
    ("a.m4a", "aac", 48000, "mono"),
    ("a.opus", "libopus", 48000, "stereo"),
    ("a.webm", "libopus", 48000, "mono"),
    ("video.mp4", "aac", 48000, "stereo"),
    ("video.mkv", "ac3", 48000, "5.1"),
]


def through_a_pipe(file, monkeypatch):
    reader, writer = os.pipe()

    def write():
        with os.fdopen(writer, "wb") as pipe:
            pipe.write(file.read_bytes())

    threading.Thread(target=write).start()
    with os.fdopen(reader) as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        return read_samples("-")


@pytest.mark.parametrize("name, codec, rate, layout", KINDS)
def test_every_usual_kind_gives_the_same_sound(tmp_path, monkeypatch, name, codec, rate, layout):
    file = encode(tmp_path / name, tone(10), codec, rate, layout, video="video" in name)
    for samples in read_samples(file), through_a_pipe(file, monkeypatch):
        assert samples.dtype == np.float32
        assert pitch(samples) == 440
        assert sounding_seconds(samples) == pytest.approx(10, abs=0.05)


def test_it_is_read_a_few_seconds_at_a_time(tmp_path):
    file = AudioFile(encode(tmp_path / "a.wav", tone(16.5), "pcm_s16le"))
    assert [len(block) / SAMPLE_RATE for block in file] == [8, 8, 0.5]
    assert file.seconds == 16.5


@pytest.mark.parametrize("channels", [2, 9, 12])
def test_speech_on_the_last_channel_alone_is_heard(tmp_path, channels):
    frames = np.zeros((48000, channels), "<i2")
    frames[:, -1] = tone(1, rate=48000) * 32767
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((channels, 2, 48000, 0, "NONE", ""))
        file.writeframes(frames)
    assert pitch(read_samples(tmp_path / "a.wav")) == 440


def test_a_format_that_changes_part_way_is_followed(tmp_path):
    first = encode(tmp_path / "1.aac", tone(1, 440), "aac", 44100, "stereo")
    second = encode(tmp_path / "2.aac", tone(1, 700), "aac", 22050)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    samples = read_samples(first)
    assert (pitch(samples[:16000]), pitch(samples[-16000:])) == (440, 700)


@pytest.mark.parametrize("size", [0x7FFF_F024, 0x8000_0024, 0xFFFF_FFFF])
def test_a_wav_file_that_was_recorded_through_a_pipe_is_whole(tmp_path, size):
    file = encode(tmp_path / "a.wav", tone(2), "pcm_s16le")
    head, _, rest = file.read_bytes().partition(b"data")
    unknown = size.to_bytes(4, "little")
    file.write_bytes(b"RIFF" + unknown + head[8:] + b"data" + unknown + rest[4:])
    assert len(read_samples(file)) == 2 * SAMPLE_RATE


@pytest.mark.parametrize(
    "make, problem",
    [
        (lambda file: None, "No such file or directory"),
        (lambda file: file.mkdir(), "Is a directory"),
        (lambda file: file.touch(), "is empty"),
        (lambda file: file.write_text("notes"), "not audio or video that can be decoded"),
        (lambda file: encode(file, None, None, video=True), "has no sound track"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, make, problem):
    make(file := tmp_path / "a.mp4")
    with pytest.raises(AudioFileError) as error:
        read_samples(file)
    assert str(error.value) == f"{file}: {problem}"


@pytest.mark.parametrize("name", ["http:a.wav", "pipe:0", "concat:a|b", "été 100%d.wav", "\udcff"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "made.wav", tone(1), "pcm_s16le").rename(name)
    assert pitch(read_samples(name)) == 440


def test_neither_a_url_nor_a_playlist_opens_anything_else(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "other.aac", tone(1), "aac")
    requests = []
    with http.server.HTTPServer(("127.0.0.1", 0), lambda *call: requests.append(call)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/other.aac"
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        files = {
            "remote.m3u8": playlist.format(url),
            "local.m3u8": playlist.format("other.aac"),
            "joined.wav": "ffconcat version 1.0\nfile other.aac\n",
        }
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        for name in (url, *files):
            with pytest.raises(AudioFileError):
                read_samples(name)
        server.shutdown()
    assert requests == []


@pytest.mark.parametrize(
    "name, codec, problem",
    [
        ("a.flac", "flac", r"[56]\.\d s of it are damaged or missing"),
        ("a.mp3", "mp3", r"[45]\.\d s of it are damaged or missing"),
        ("a.webm", "libopus", r"[45]\.\d s of it are damaged or missing"),
        ("a.wav", "pcm_s16le", r"is cut short after 5\.0 s"),
        ("a.ogg", "libopus", r"is cut short after [45]\.\d s"),
    ],
)
def test_a_file_that_was_cut_short_gives_its_sound_and_then_an_error(
    tmp_path, name, codec, problem
):
    file = encode(tmp_path / name, tone(10), codec)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    blocks = []
    with pytest.raises(AudioFileError, match=problem):
        blocks.extend(AudioFile(file))
    assert pitch(np.concatenate(blocks)) == 440


def test_a_sound_track_that_starts_late_keeps_its_place(tmp_path):
    samples = read_samples(encode(tmp_path / "a.mkv", tone(1), "flac", video=True, start=3))
    assert np.flatnonzero(samples)[0] / SAMPLE_RATE == pytest.approx(3, abs=0.01)


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    samples = read_samples(encode(tmp_path / "a.wav", np.float32([0.5, "nan", "inf"]), "pcm_f32le"))
    assert samples.tolist() == [0.5, 0, 0]


@pytest.mark.parametrize(
    "name, codec", [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.mkv", "aac")]
)
def test_tags_that_are_not_utf8_do_no_harm(tmp_path, name, codec):
    file = encode(tmp_path / name, tone(2), codec, 48000, "mono")
    # Every file is tagged with its encoder's name.
    assert b"Lavf" in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(b"Lavf", "Café".encode("latin-1")))
    assert sounding_seconds(read_samples(file)) == pytest.approx(2, abs=0.05)
