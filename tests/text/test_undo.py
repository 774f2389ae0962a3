import pytest

from granited import Target
from granited.testing import Desk
from tests.text.typed import PLUGINS, commits, on_screen, typed


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("Red|. Blue|. Scratch that|.", "Red."),
        ("Red|. Blue|. Scratch that.", "Red."),
        ("Red|. Blue|. Green|. Scratch that|. Scratch that|. pink.", "Red. Pink."),
        ("Red|. Scratch that|. Blue.", "Blue."),
        ("I want| the red one|. Scratch that|. The blue one.", "I want the blue one."),
        ("Red|. New line|. Scratch that|. Blue", "Red. Blue"),
        ("Red|. Scratch that itch.", "Red. Scratch that itch."),
        ("Red, scratch that.", "Red, scratch that."),
        ("Red| literal scratch that", "Red scratch that"),
        ("Red|. Twenty five dollars 🙂|. Scratch that", "Red."),
    ],
)
def test_scratch_that_on_its_own_erases_the_last_phrase(heard, expected):
    assert typed(heard) == expected


def test_it_works_without_the_punctuator():
    assert typed("Red|. Blue|. Scratch that|. Green", plugins=["commands"]) == "Red. Green"


def test_it_does_not_reach_past_what_was_sent():
    assert typed("Red|. Send|. Scratch that", "plugins.commands.send = true") == "Red.⏎"


def test_it_can_be_switched_off():
    assert typed("Red|. Scratch that", "plugins.commands.undo = false") == "Red. Scratch that"


class Field:
    def __init__(self, desk):
        self.desk, self.text = desk, ""

    def say(self, heard, window="editor", known=True):
        target = Target(window=window, text_before=self.text if known else None)
        self.text = on_screen(self.desk.dictate(*commits(heard), target=target).events, self.text)
        return self.text


@pytest.fixture
def field():
    with Desk(PLUGINS) as desk:
        yield Field(desk)


def test_two_dictations_have_one_space_between_them_and_none_before(field):
    assert field.say("Red.") == "Red."
    assert field.say("Blue.") == "Red. Blue."


def test_it_reaches_into_earlier_dictations_but_not_into_typed_text(field):
    field.text = "Typed."
    field.say("Red|. Blue.")
    field.say("Green.")
    assert field.say("Scratch that.") == "Typed. Red. Blue."
    assert field.say("Scratch that|. Scratch that|. pink.") == "Typed. Pink."
    assert field.say("Scratch that.") == "Typed."
    assert not field.desk.errors
    assert field.say("Scratch that.") == "Typed."
    assert "Nothing to take back" in field.desk.errors[0]


@pytest.mark.parametrize(
    ("more", "place"), [(" typed", {}), ("", {"window": "mail"}), ("", {"known": False})]
)
def test_it_declines_where_the_cursor_may_have_moved(field, more, place):
    field.say("Red.")
    field.text += more
    assert field.say("Scratch that.", **place) == "Red." + more
    assert len(field.desk.errors) == 1


def test_a_mark_spoken_as_its_own_dictation_replaces_the_full_stop(field):
    field.say("You came.")
    assert field.say("Question mark.") == "You came?"
    field.say("Well.")
    assert field.say("Comma. That is good.") == "You came? Well, that is good."
