import pytest

from granited.model.vocabulary import Vocabulary
from granited.model.words import join
from granited.streaming.replay import replay
from tests.support.speech import spoken, spoken_file

SENTENCE = "Please send the report to Katherine Miller tonight."


@pytest.fixture
def file(session):
    return session.config_dir / "vocabulary.txt"


def listed(session):
    return session.granited("vocabulary", "list").stdout.splitlines()


def test_add_respell_and_remove_keep_the_users_comments(session, file):
    file.write_text("# Work\ngithub\n")
    session.granited("vocabulary", "add", "GitHub", " Ada  King ", "work", check=True)
    assert listed(session) == ["GitHub", "Ada King", "work"]
    session.granited("vocabulary", "remove", "ada king", "work", check=True)
    assert file.read_text() == "# Work\nGitHub\n"


def test_a_file_as_windows_saves_it_reads_like_a_clean_one(session, file):
    file.write_bytes("\ufeffGitHub  \r\n\r\n\t Be\u0301la\u00a0Bartók\r\n".encode())
    assert listed(session) == ["GitHub", "Béla Bartók"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("GitHub".encode("utf-16"), "UTF-8"),
        ("GitHub".encode("utf-16-le"), "UTF-8"),
        ("Béla".encode("cp1252"), "UTF-8"),
        (b"GitHub\n" + b"word, " * 30, "line 2"),
        (b"word\n" * 50_001, "50000"),
    ],
    ids=["utf-16", "utf-16-le", "cp1252", "long line", "too many"],
)
def test_a_bad_file_is_named_and_left_alone(session, file, content, cause):
    file.write_bytes(content)
    result = session.granited("vocabulary", "add", "Linux")
    assert result.returncode and str(file) in result.stderr and cause in result.stderr
    assert file.read_bytes() == content


@pytest.mark.parametrize("command", [("add", "Linux", "..."), ("remove", "GitHub", "absent")])
def test_one_bad_word_changes_nothing(session, file, command):
    file.write_text("GitHub\n")
    result = session.granited("vocabulary", *command)
    assert result.returncode and command[-1] in result.stderr
    assert listed(session) == ["GitHub"]


def test_names_are_spelt_the_users_way_whole_and_live(model):
    speech, names = spoken(SENTENCE), Vocabulary(["Catharine Millar"])
    assert "Catharine Millar" not in join(next(model.transcribe([speech])))
    assert "to Catharine Millar" in join(next(model.transcribe([speech], names)))
    live = "".join(heard.committed for heard in replay(model, speech, names))
    assert "to Catharine Millar" in live


def test_replay_reads_the_file(session, file):
    file.write_text("rePort\n")
    assert "send the rePort to" in session.granited("replay", spoken_file(SENTENCE)).stdout
