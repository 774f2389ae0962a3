import pytest

from granited import ConfigError, Target
from granited.testing import Heard, dictate
from tests.text.typed import PLUGINS, typed


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("it rained. we left|. then what? nothing.", "It rained. We left. Then what? Nothing."),
        ("mister Quilter met doctor Jones.", "Mr. Quilter met Dr. Jones."),
        ("The doctor Anna saw said, hey mister I know.", None),
        ("We left at 9 a.m. and saw Mr. de Vries, etc. on the way.", None),
        ('"Is it?" he asked.', None),
        ("I think,, we left|,. Then..", "I think, we left. Then."),
        ("!", ""),
        ("iPhone sales rose. example.com fell.", None),
        ("A well- known pre- and post-war fact.", "A well-known pre- and post-war fact."),
        ("Come to day, or to morrow.", "Come today, or tomorrow."),
        ("Switch the theme to night. We work morning to night. Call his doctor Monday.", None),
        ("It is 5 ft. long.", None),
        ("From day to day we go to night school.", None),
    ],
)
def test_prose_reads_as_typed(heard, expected):
    assert typed(heard) == (heard if expected is None else expected)


@pytest.mark.parametrize(
    ("code", "heard", "expected"),
    [
        ("fr", "comment vas-tu? très bien !", "Comment vas-tu\u00a0? Très bien\u00a0!"),
        ("fr", "Il a dit: «oui».", "Il a dit\u00a0: «\u00a0oui\u00a0»."),
        ("fr", "How are you? C'est vrai?", "How are you? C'est vrai\u00a0?"),
        ("es", "hola. ¿qué tal? ¡bien!", "Hola. ¿Qué tal? ¡Bien!"),
        ("de", "am 3. des Monats, z.B. heute. über uns", "Am 3. des Monats, z.B. heute. Über uns"),
        ("ja", "元気ですか?| はい.", "元気ですか？はい。"),
    ],
)
def test_each_language_has_its_spacing(code, heard, expected):
    assert typed(heard, languages=(code, "en")) == expected


@pytest.mark.parametrize(
    ("before", "heard", "expected"),
    [
        (None, "then go.", "Then go."),
        ("", "then go.", "Then go."),
        ("Stop.", "then go.", " Then go."),
        ("Stop. ", "then go.", "Then go."),
        ("Dear Anna,\n", "then go.", "Then go."),
        ("- ", "then go.", "Then go."),
        ("Stop, and", "Then go.", " then go."),
        ("I met", "Anna there.", " Anna there."),
        ("So", "I went.", " I went."),
        ("Stop (", "Then go.", "then go."),
        ('He said "', "Then go.", "Then go."),
        ('He said "stop."', "then go.", " Then go."),
        ("Hola.", "¿qué tal?", " ¿Qué tal?"),
        ("はい。", "そうです。", "そうです。"),
    ],
)
def test_a_dictation_continues_the_text_before_the_cursor(before, heard, expected):
    assert typed(heard, target=Target(text_before=before)) == expected


@pytest.mark.parametrize(
    ("style", "heard", "expected"),
    [
        ("prose", "Yes.", "Yes."),
        ("prose", "555-1234.", "555-1234"),
        ("chat", "Yes.", "Yes"),
        ("chat", "Yes|. See you|.|", "Yes. See you"),
        ("chat", "Really?", "Really?"),
        ("chat", "Yes period.", "Yes."),
        ("search", "The weather in Paris.", "the weather in Paris"),
        ("terminal", "Git status.", "git status"),
        ("terminal", "I broke it. Fix it.", "I broke it. Fix it"),
        ("raw", "Hello, mister Smith. How are you?", "hello mister smith how are you"),
    ],
)
def test_styles(style, heard, expected):
    assert typed(heard, f"plugins.punctuator.style = '{style}'") == expected


def test_terminals_and_search_boxes_choose_their_own_style():
    assert typed("Make test.", profile="terminal") == "make test"
    assert typed("Make test.", target=Target(purpose="terminal")) == "make test"
    assert typed("Pizza.", target=Target(purpose="search")) == "Pizza"


@pytest.mark.parametrize("profile", [None, "terminal"])
@pytest.mark.parametrize("word", ["kubectl", "iPhone", "C++", "Node.js", "Dockerfile", "Dash"])
def test_the_users_vocabulary_keeps_its_spelling(word, profile):
    heard = Heard(f" {word} works. {word} too", verbatim=(word,))
    assert dictate(heard, plugins=PLUGINS, profile=profile).text == f"{word} works. {word} too"


def test_an_unknown_style_names_the_nearest():
    with pytest.raises(ConfigError, match=r"style cannot be 'chatt'; did you mean 'chat'"):
        typed("Hi", "plugins.punctuator.style = 'chatt'")
