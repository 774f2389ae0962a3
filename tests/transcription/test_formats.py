import json
from itertools import pairwise

import av
from hypothesis import given, settings
from hypothesis import strategies as st

from granited.model.words import Word
from granited.transcription.formats import FORMATS
from granited.transcription.subtitles import cues
from tests.transcription.test_joins import reading


def written(kind, words):
    return "".join(FORMATS[kind]("a.wav", iter(words)))


def test_subtitles_have_the_right_form_past_an_hour():
    words = reading("Good morning.", 3599.9996) + reading("Sit down.", 3610)
    assert written("srt", words) == (
        "1\n01:00:00,000 --> 01:00:01,000\nGood morning.\n\n"
        "2\n01:00:10,000 --> 01:00:11,000\nSit down.\n\n"
    )
    assert written("vtt", words[:2]) == "WEBVTT\n\n01:00:00.000 --> 01:00:01.000\nGood morning.\n\n"


def test_no_words_is_still_a_valid_document():
    assert [written(kind, []) for kind in ("text", "srt", "vtt")] == ["\n", "", "WEBVTT\n\n"]
    assert json.loads(written("json", [])) == {"file": "a.wav", "words": [], "text": ""}


def test_markup_stays_text(tmp_path):
    words = reading('<i>R&D</i> --> {\\an8} "é"', 0)
    assert json.loads(written("json", words))["text"] == '<i>R&D</i> --> {\\an8} "é"'
    assert "\n&lt;i&gt;R&amp;D&lt;/i&gt; --&gt; {" in written("vtt", words)
    (tmp_path / "a.srt").write_text(written("srt", words), encoding="utf-8")
    with av.open(tmp_path / "a.srt") as media:
        (shown,) = next(media.demux()).decode()
    assert shown.ass.decode().replace("\u2060", "").endswith('<i>R&D</i> --> {\\an8} "é"')


def test_cues_and_lines_break_at_punctuation():
    text = (
        "We asked Dr. Jones to come. When the storm had passed over the northern hills, "
        "the whole village walked down to the river to see what was left."
    )
    assert [cue.lines for cue in cues(reading(text, 0))] == [
        ["We asked Dr. Jones to come."],
        ["When the storm had passed", "over the northern hills,"],
        ["the whole village walked down to", "the river to see what was left."],
    ]


def test_japanese_counts_two_columns_a_character():
    words = [Word("語", "", i / 10, i / 10 + 0.08) for i in range(40)]
    assert [cue.lines for cue in cues(words)] == [["語" * 20] * 2]


@settings(deadline=None)
@given(st.lists(st.tuples(st.integers(1, 20), st.sampled_from(["", ",", "."]), st.floats(0.08, 2))))
def test_every_word_is_in_one_short_cue_and_cues_never_overlap(shapes):
    words, now = [], 0
    for length, mark, step in shapes:
        words.append(Word(" " + "x" * length, mark, now, now + 0.08))
        now += step
    made = list(cues(words))
    assert " ".join(line for cue in made for line in cue.lines).split() == [
        word.text.strip() for word in words
    ]
    for cue in made:
        assert 0 < cue.end - cue.start <= 7.001
        assert len(cue.lines) <= 2 and max(map(len, cue.lines)) <= 42
    assert all(cue.end <= following.start for cue, following in pairwise(made))
