import numpy as np
import pytest

from granited.model.encoder import Frames
from granited.model.omitted import OmittedWords

TEXTS = ["", ",", " so", " com", " Com", "ma", "mon", " calm", " we", "x"]


def restored(*frames):
    """A frame is its best token, or that, a runner-up and how far behind it is."""
    given = Frames.blank(len(frames))
    for index, frame in enumerate(frames):
        best, second, cost = frame if isinstance(frame, tuple) else (frame, "", np.inf)
        given.tokens[index, :2] = TEXTS.index(best), TEXTS.index(second)
        given.scores[index, 1] = -cost
    words = OmittedWords(TEXTS, lambda phrase: [3, 5] if phrase == "comma" else [9])
    return "".join(TEXTS[token] for token in words.restore(given).tokens[:, 0])


@pytest.mark.parametrize(
    ("frames", "text"),
    [
        ([" so", ("", " com", 2), ("", " com", 3), ("", "ma", 2), " we"], " so comma we"),
        ([" so", " Com", ",", ("", "ma", 1), " we"], " so comma we"),
        ([" so", " com", "ma", "", "", "", " com", ("", "ma", 1)], " so comma comma"),
        ([" so", " com", "ma", "", ("", " com", 1), ("", "ma", 1)], " so comma"),
        ([" so", ("", " com", 9), ("", "ma", 9), " we"], " so we"),
        ([" so", (" calm", " com", 1), ("", "ma", 1), " we"], " so calm we"),
        ([" so", " com", ("", "ma", 1), "mon"], " so common"),
        ([("", " com", 1), " so", ("", "ma", 1)], " so"),
    ],
)
def test_a_word_is_put_back_only_where_it_came_close_and_displaces_nothing(frames, text):
    assert restored(*frames) == text
