from dataclasses import replace
from random import Random

import pytest

from granited.model.words import Word
from granited.streaming.patience import GARBLED_WAIT
from granited.streaming.reconciler import Reconciler


def reading(text, *, at=0.0, gap=0.4, confidence=1.0):
    words = []
    for index, word in enumerate(text.split()):
        body, start = word.rstrip(".,"), at + index * gap
        words.append(Word(f" {body}", word[len(body) :], start, start + 0.16, confidence))
    return words


def after(committed, then):
    """What is new in a reading, once an earlier one was committed whole."""
    reconciler = Reconciler()
    reconciler.revise(committed, 0)
    reconciler.commit(len(committed))
    reconciler.revise(then, 0)
    return reconciler.commit(len(reconciler.pending), final=True).committed


def test_a_full_stop_from_the_windows_edge_is_not_committed():
    assert after(reading("ask not."), reading("ask not what.")) == " what."


def test_a_mark_comes_with_the_word_after_it():
    assert after(reading("ask not"), reading("ask not, he said")) == ", he said"


def test_words_that_drift_later_are_not_doubled():
    assert after(reading("we are glad"), reading("we are glad to", at=0.48)) == " to"
    late = reading("it made") + reading("the books", at=1.7)
    assert after(reading("it made the"), late) == " books"


def test_words_that_change_spelling_merge_or_split_are_not_doubled():
    assert after(reading("said Mr."), reading("said mister Quilter")) == " Quilter"
    assert after(reading("we can not", gap=0.2), reading("we cannot go")) == " go"
    assert after(reading("we cannot"), reading("we can not go", gap=0.25)) == " go"


def test_a_word_that_was_committed_too_soon_still_gets_its_end():
    assert after(reading("it is auto"), reading("it is automatic now")) == "matic now"
    assert after(reading("we walk"), reading("we walked home")) == " home"
    assert after(reading("year over year", gap=0.1), reading("year-over-year now")) == " now"


def test_a_word_that_vanishes_does_not_swallow_the_next():
    assert after(reading("this is a"), reading("this is") + reading("good", at=1.3)) == " good"


def test_a_word_between_two_like_ones_survives_when_the_first_vanishes():
    reconciler = Reconciler()
    reconciler.revise(reading("onions comma barley cup", gap=0.32), 0)
    reconciler.commit(2)
    reconciler.revise(reading("onions") + reading("barley comma", at=0.72, gap=0.32), 0)
    assert reconciler.commit(2).committed == " barley comma"


def test_real_repeats_survive():
    assert after(reading("five five"), reading("five five five five")) == " five five"
    assert after(reading("it is very"), reading("it is very very good", at=0.16)) == " very good"


def test_an_unsure_word_waits_longer_and_agreement_shortens_the_wait():
    def ripe(confidence, readings):
        reconciler = Reconciler()
        for _ in range(readings):
            reconciler.revise(reading("one two", confidence=confidence), 0)
        return reconciler.count_ripe(now=0.6)

    assert [ripe(1, 1), ripe(0.97, 1), ripe(0.97, 2), ripe(0.3, 2)] == [1, 0, 1, 0]


def revisions(random):
    """Readings of a growing speech of distinct words, which drift, vanish and are misheard."""
    for step in range(1, 20):
        now, drift, words = step * 0.48, random.uniform(-0.48, 0), []
        for index in range(max(0, int((now - 4) / 0.4)), int(now / 0.4)):
            start = 1 + index * 0.4 + (drift if now - index * 0.4 < 1 else max(drift, -0.3))
            letter = chr(97 + index)
            if body := random.choice([letter * 4] * 4 + ["z", letter, None]):
                confidence = random.choice([0, 1, random.random()])
                words.append(Word(f" {body}", "", start, start + 0.08, confidence))
        yield 1 + now, words


def test_no_readings_make_it_repeat_or_stall():
    for seed in range(1000):
        reconciler, typed = Reconciler(), ""
        for now, words in revisions(Random(seed)):
            reconciler.revise(words, now - 4)
            typed += reconciler.commit(reconciler.count_ripe(now)).committed
            assert all(now - word.end < GARBLED_WAIT for word in reconciler.pending), seed
        whole = [word for word in typed.split() if len(word) == 4]
        assert len(whole) == len(set(whole)), seed


def test_guesses_in_a_row_and_japanese_wait_longer():
    def ripe(text, confidence, now):
        reconciler = Reconciler()
        reconciler.revise(reading(text, gap=0.1, confidence=confidence), 0)
        return reconciler.count_ripe(now)

    assert [ripe("unless you", 0.3, now) for now in (2.5, 3.5)] == [0, 2]
    assert [ripe("そ の", 1, now) for now in (0.7, 1.2)] == [0, 2]


@pytest.mark.parametrize(
    ("paused", "then", "sure_of_none", "new"),
    [
        (True, "it works Here", 0.5, ". Here"),
        (True, "it works here", 0.5, " here"),
        (True, "it works I'm", 0.5, " I'm"),
        (True, "it works Anna", 0.95, " Anna"),
        (False, "it works Anna", 0.5, " Anna"),
    ],
)
def test_the_mark_at_a_pause_stays_if_the_model_is_torn_but_goes_on_with_a_capital(
    paused, then, sure_of_none, new
):
    reconciler = Reconciler()
    reconciler.revise(reading("it works."), 0)
    reconciler.commit(2, paused=paused)
    reconciler.revise([replace(word, mark_confidence=sure_of_none) for word in reading(then)], 0)
    assert reconciler.commit(1).committed == new
