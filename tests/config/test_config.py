import pytest

from granited import ConfigError
from granited.config import Config, load_config, locale_languages

CLEAN = """languages = ["de", "en"]
[hotkey]
key = "F8"
[plugins.replacements.words]
"grüße" = '''Viele Grüße
A.'''
"""


@pytest.fixture
def file(session, monkeypatch):
    session.enter_here(monkeypatch)
    return session.config_dir / "config.toml"


def refusal(file, content):
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(ConfigError) as caught:
        load_config()
    name, _, message = str(caught.value).partition(": ")
    assert name == str(file)
    assert "\n" not in message
    return message


def test_no_file_means_the_defaults(file):
    assert load_config() == Config()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n[", "  \n\n\t[").replace(" = ", "   =\t").rstrip(),
    ],
    ids=["clean", "byte-order mark", "CRLF", "stray space"],
)
def test_a_file_as_editors_save_it_reads_like_a_clean_one(file, saved):
    file.write_bytes(saved.encode())
    config = load_config()
    assert (config.languages, config.hotkey.key) == (("de", "en"), "F8")
    assert config.plugins == {"replacements": {"words": {"grüße": "Viele Grüße\nA."}}}


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("[modle]", "unknown key modle; did you mean 'model'?"),
        ("[model]\ndevise = 'cpu'", "unknown key model.devise; did you mean 'device'?"),
        ("model.device = 'cdua'", "model.device cannot be 'cdua'; did you mean 'cuda'?"),
        ("languages = ['eng']", "languages cannot be 'eng'; did you mean 'en'?"),
        ("profiles.a.application = []", "unknown key profiles.a.application; did you mean 'appl"),
        ("model.threads = 'two'", "model.threads: Expected `int`, got `str`"),
        ("dictation.max_minutes = 0", "dictation.max_minutes: Expected `float` > 0"),
        ("dictation.max_minutes = nan", "dictation.max_minutes: Expected `float` > 0"),
        ("languages = 'de'", "languages: Expected `array`, got `str`"),
        ("plugins.filelog = true", "plugins.filelog: Expected `object`, got `bool`"),
        ("profiles.chat.applications = 'signal'", "profiles.chat.applications: Expected `array`"),
        ("profiles.chat.applications = [1]", "profiles.chat.applications: Expected `str`"),
        ("hotkey = 'F8'", "hotkey: Expected `object`, got `str`"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_nearest_valid_one(file, content, start):
    assert refusal(file, content).startswith(start)


def test_bad_syntax_names_the_line(file):
    assert "line 2" in refusal(file, "[hotkey]\nkey = F9\n")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(file, encoding):
    assert refusal(file, CLEAN.encode(encoding)) == "not UTF-8 text; save it as UTF-8"


def test_a_file_that_cannot_be_read_is_not_taken_for_an_empty_one(file):
    file.mkdir()
    with pytest.raises(ConfigError, match="Is a directory"):
        load_config()


@pytest.mark.parametrize(
    ("locale", "languages"),
    [("de_AT.UTF-8", ("de", "en")), ("en_GB", ("en",)), ("pl_PL", ("en",)), ("C", ("en",))],
)
def test_the_languages_are_the_locales_and_english(file, monkeypatch, locale, languages):
    monkeypatch.setenv("LANG", locale)
    assert locale_languages() == languages
