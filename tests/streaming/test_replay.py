import json
import time

from granited.model.sample import SAMPLE_TEXT
from tests.support.speech import spoken_file, words


def test_with_no_file_it_dictates_the_sample(session):
    assert words(session.granited("replay", check=True).stdout) == words(SAMPLE_TEXT)


def test_events_add_up_to_the_text_and_repeat_exactly(session):
    file = spoken_file("The train comes at noon, so please do not be late.")
    lines = session.granited("replay", "--json", file, file, check=True).stdout.splitlines()
    events = list(map(json.loads, lines))
    first, second = ([e | {"id": 0} for e in events if e.get("id") == id] for id in (1, 2))
    assert first == second
    text = "".join(event["text"] for event in first if event["event"] == "commit")
    assert text == "The train comes at noon, so please do not be late."
    assert first[-1] == {"event": "done", "id": 0, "text": text, "reason": "stop"}
    assert any(event["event"] == "partial" for event in first)


def test_it_listens_for_the_commands_that_the_model_leaves_out(session):
    file = spoken_file("My sister open parenthesis the doctor close parenthesis will join us")
    assert "parenthesis" not in session.granited("transcribe", file, check=True).stdout
    assert session.granited("replay", file).stdout == "My sister (the doctor) will join us.\n"


def test_a_broken_file_gets_one_line_and_the_others_go_on(session):
    (broken := session.home / "broken.wav").write_text("not audio")
    result = session.granited("replay", "--patient", broken, spoken_file("Good morning."))
    assert (result.returncode, result.stdout) == (1, "Good morning.\n")
    assert result.stderr.count("\n") == 1 and "broken.wav" in result.stderr


def test_realtime_takes_as_long_as_the_speech(session):
    started = time.monotonic()
    assert words(session.granited("replay", "--realtime").stdout) == words(SAMPLE_TEXT)
    assert time.monotonic() - started > 5
