import numpy as np
import pytest

from granited.model.encoder import BLANK
from tests.support.frames import frames_of, saying


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Yes," he said.', [(' "Yes', ',"'), (" he", ""), (" said", ".")]),
        ("¿Qué tal? Ça va ?", [(" ¿Qué", ""), (" tal", "?"), (" Ça", ""), (" va", " ?")]),
        ("3.14 or 1,000.", [(" 3.14", ""), (" or", ""), (" 1,000", ".")]),
        ("鬱だ。OK", [(" 鬱", ""), ("だ", "。"), ("OK", "")]),
        ("key,. Speak", [(" key", "."), (" Speak", "")]),
        ("!", []),
    ],
)
def test_words_and_their_marks(model, tokenizer, text, expected):
    words = model.decoder.decode(saying(tokenizer, text))
    assert [(word.body, word.mark) for word in words] == expected


def test_a_run_of_one_token_is_one_word_and_a_blank_makes_it_two(model, tokenizer):
    [five] = tokenizer.encode("five").ids
    words = model.decoder.decode(frames_of([1, five, five, BLANK, five]), first_frame=100)
    times = [(word.text, round(word.start, 2), round(word.end, 2)) for word in words]
    assert times == [(" five", 8.08, 8.24), (" five", 8.32, 8.4)]


def test_a_rival_word_lowers_confidence_but_unsure_timing_does_not(model, tokenizer):
    five, four = tokenizer.encode("five four").ids
    frames = frames_of([five, BLANK, BLANK, BLANK, BLANK, BLANK, five])
    frames.tokens[[0, 1, 6], 1] = BLANK, five, four
    frames.scores[[0, 1, 6], :2] = np.log([0.6, 0.4])
    confidence = [word.confidence for word in model.decoder.decode(frames)]
    assert confidence == pytest.approx([1, 0.2], abs=0.01)
