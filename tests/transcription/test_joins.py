from itertools import pairwise

import numpy as np
import pytest

from granited.audio.samples import SAMPLE_RATE
from granited.model.words import Word, join
from granited.transcription.joins import joined
from granited.transcription.windows import windows


def reading(text, start, step=0.3):
    bodies = [(word.rstrip(".,"), word) for word in text.split()]
    return [
        Word(f" {body}", word[len(body) :], start + i * step, start + i * step + 0.1)
        for i, (body, word) in enumerate(bodies)
    ]


@pytest.mark.parametrize("drift", [-0.12, 0, 0.12, 0.4])
def test_edge_words_and_marks_are_left_out_however_times_drift(drift):
    left = reading("we said that it would come tomo.", 9)
    right = reading("At it would come tomorrow, or later.", 9.6 + drift)
    words = list(joined([(0, left), (10.2, right)]))
    assert join(words) == "we said that it would come tomorrow, or later."
    assert all(word.end <= following.start for word, following in pairwise(words))


@pytest.mark.parametrize("drift", [0, 0.2, 0.55])
def test_a_common_word_is_not_paired_with_its_next_use(drift):
    left = reading("seen as the start of the.", 9.6, step=0.18)
    right = reading("As the start of the art of print", 9.78 + drift, step=0.18)
    assert join(list(joined([(0, left), (10, right)]))) == "seen as the start of the art of print"


@pytest.mark.parametrize("drift", [0.08, 0.2, 0.32])
def test_real_repeats_across_a_seam_survive(drift):
    left = reading("dial five five five five.", 9)
    right = reading("Five five five five now", 9.6 + drift)
    assert join(list(joined([(0, left), (10, right)]))) == "dial five five five five five now"


@pytest.mark.parametrize(
    "later, whole", [("slowly", "he went slowly"), ("Then", "he went. Then"), ("", "he went.")]
)
def test_across_a_long_pause_a_full_stop_needs_a_new_sentence(later, whole):
    assert join(list(joined([(0, reading("he went.", 7)), (10, reading(later, 13))]))) == whole


@pytest.mark.parametrize("seconds, count", [(0, 1), (35, 1), (37, 2), (200, 8)])
def test_windows_cover_everything_and_meet_in_pauses(seconds, count):
    sound = np.random.default_rng(0).uniform(-1, 1, seconds * SAMPLE_RATE).astype("f4")
    sound.reshape(-1, SAMPLE_RATE)[::4] = 0
    cut = list(windows(sound.reshape(-1, SAMPLE_RATE)))
    assert len(cut) == count
    for window in cut:
        first = round(window.start * SAMPLE_RATE)
        assert np.array_equal(window.samples, sound[first : first + len(window.samples)])
    assert first + len(window.samples) == len(sound)
    for earlier, later in pairwise(cut):
        assert later.start + 1 < later.seam < earlier.start + len(earlier.samples) / SAMPLE_RATE - 1
        assert sound[round(later.seam * SAMPLE_RATE)] == 0
