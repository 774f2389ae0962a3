import shutil

import pytest

from granited.language_model.loading import open_language_model, prepare_language_model
from granited.model.cache import GRAPH, graph_folder, is_built
from granited.model.settings import ModelSettings


@pytest.fixture(scope="module")
def compare():
    return open_language_model(ModelSettings()).compare


@pytest.mark.parametrize(
    ("one", "other", "lead"),
    [
        ("We met at noon. Bring", "We met at noon period bring", 10.28),
        ("It was a long. Of", "It was a long period of", -10.66),
        ("She sounded, when I", "She sounded calmer when I", 2.64),
        ("Add turmeric, then", "Add turmeric commerce then", 13.83),
        ("Thanks", "Thanks a lot", 3.61),
    ],
)
def test_leads_are_near_those_of_transformers_in_float32(compare, one, other, lead):
    assert compare(one, other) == pytest.approx(lead, abs=1)
    assert compare(other, one) == -compare(one, other)


@pytest.mark.parametrize("text", ["", "\n\n", " ", "<|endoftext|>", "改行 😀", "word " * 5000])
def test_any_text_is_as_likely_as_itself_and_likelier_than_a_longer_one(compare, text):
    assert compare(text, text) == 0
    assert compare(text + "x", text + "x zqxj vkw" * 100) > 0


def test_a_damaged_graph_is_done_without_and_marked_for_rebuilding(tmp_path, monkeypatch):
    source = ModelSettings().language_source
    built = graph_folder(source, "int8")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    graph = shutil.copytree(built, graph_folder(source, "int8")) / GRAPH
    graph.write_bytes(b"x" * graph.stat().st_size)
    assert is_built(source)
    assert open_language_model(ModelSettings()) is None
    assert not is_built(source)


def test_a_half_copied_folder_gives_a_warning(tmp_path):
    (tmp_path / "model.safetensors").symlink_to("absent")
    settings, warnings = ModelSettings(language_model=str(tmp_path)), []
    prepare_language_model(settings, print, warnings.append)
    assert "model.safetensors" in warnings[0]
    assert open_language_model(settings) is None


def test_the_speech_model_is_refused_as_the_language_model():
    with pytest.raises(ValueError, match="cannot be the speech model"):
        ModelSettings(language_model=ModelSettings().id)
