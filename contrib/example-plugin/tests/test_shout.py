import shout

from granited.testing import PAUSE, dictate


def test_the_next_word_is_in_capitals_even_if_it_comes_later():
    assert dictate("do it shout", "now please", plugins=[shout]).text == "do it NOW please"


def test_a_cue_before_a_pause_stays_a_word():
    assert dictate("do not shout", PAUSE, "at me", plugins=[shout]).text == "do not shout at me"


def test_the_cue_can_be_changed():
    config = '[plugins.shout]\ncue = "loud"'
    assert dictate("loud no", plugins=[shout], config=config).text == "NO"
