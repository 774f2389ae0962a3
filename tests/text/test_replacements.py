import pytest

from tests.text.typed import typed

WORDS = r"""
[plugins.replacements.words]
"cube control" = "kubectl"
btw = "by the way"
cat = "dog"
"cat food" = "kibble"
" My  Signature " = "Best,\nAnna"
"my e-mail" = "anna@example.com"
"Dr. No" = "Doctor No"
basically = ""
"住所" = "東京都港区"
"""


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("Cube control works.", "kubectl works."),
        ("Btw, the cat ate cat food.", "By the way, the dog ate kibble."),
        ("Concatenate the cats.", "Concatenate the cats."),
        ("A cube. Control it.", "A cube. Control it."),
        ("Thanks. New line. My signature.", "Thanks.\nBest,\nAnna"),
        ("My e mail.", "anna@example.com"),
        ("I saw Dr. No, basically twice.", "I saw Doctor No, twice."),
        ("私の住所です。", "私の東京都港区です。"),
    ],
)
def test_whole_words_and_phrases_are_replaced(heard, expected):
    assert typed(heard, WORDS) == expected


def test_a_snippet_is_never_taken_for_a_command():
    assert (
        typed("Hi|. Oops", "plugins.replacements.words.oops = 'scratch that'") == "Hi. Scratch that"
    )


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("Um, I think, uh, we should go.", "I think we should go."),
        ("Um I think so, um.", "I think so."),
        ("Apples, um, pears|. Uh|. Then plums.", "Apples, pears. Then plums."),
        ("Um.", ""),
        ("No, uh, don't delete it.", "No, don't delete it."),
        ("Uh huh.", "Uh huh."),
        ("Uh-huh, the ER is open.", "Uh-huh, the ER is open."),
    ],
)
def test_fillers_go_with_their_commas(heard, expected):
    assert typed(heard) == expected


@pytest.mark.parametrize("languages", [("en",), ("de", "pt", "en")])
@pytest.mark.parametrize(
    "sentence",
    [
        "Er kommt um acht.",
        "Um Himmels willen!",
        "Das Glas fiel um.",
        "Um homem comprou um carro.",
        "Um, dois, três.",
        "That is all. Um acht geht er.",
    ],
)
def test_real_words_of_other_languages_are_no_fillers(sentence, languages):
    assert typed(sentence, languages=languages) == sentence


def test_a_bilingual_speaker_loses_fillers_in_both_languages():
    heard = "Ich bin, äh, um acht da. I am, um, late."
    assert typed(heard, languages=("de", "en")) == "Ich bin um acht da. I am late."


def test_fillers_can_be_kept():
    assert typed("Um, yes.", "plugins.replacements.remove_fillers = false") == "Um, yes."
