"""The graph against transformers, the authority on this model. See record_reference.py."""

from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from benchmarks.dictations import recordings
from benchmarks.scoring import percent, word_errors
from granited.model.architecture import FRAME
from granited.model.cache import GRAPH
from granited.model.checkpoint import find_checkpoint
from granited.model.cpu import CpuEncoder
from granited.model.frontend import add_front_end
from granited.model.graph import write_graph
from granited.model.inputs import MARGIN, audio_feeds, padded_frames
from granited.model.sample import read_sample
from granited.model.settings import ModelSettings
from granited.model.words import join
from granited.model.writer import GraphWriter
from tests.support.speech import corpus

REFERENCE = np.load(Path(__file__).with_name("reference.npz"))
CLIPS = {"short": read_sample()[:20_123], "long": np.tile(read_sample(), 2)}
FEATURE_TOLERANCE = 1e-3
LOG_PROBABILITY_TOLERANCE = 5e-3


@pytest.fixture(scope="module")
def exact(tmp_path_factory):
    folder, checkpoint = tmp_path_factory.mktemp("float32"), find_checkpoint(ModelSettings(), print)
    write_graph(checkpoint, folder / GRAPH, "float32")
    (folder / "config.json").symlink_to(checkpoint / "config.json")
    yield CpuEncoder(folder)
    (folder / GRAPH).with_suffix(".weights").unlink()


def test_features_agree(tmp_path):
    with (tmp_path / "weights").open("wb") as weights:
        graph = GraphWriter(weights)
        graph.output("features", add_front_end(graph, 80), np.float32)
    graph.save(tmp_path / GRAPH)
    session = onnxruntime.InferenceSession(tmp_path / GRAPH, providers=["CPUExecutionProvider"])
    feeds = audio_feeds([CLIPS["short"]], padded_frames(len(CLIPS["short"])))
    [features] = session.run(["features"], {i.name: feeds[i.name] for i in session.get_inputs()})
    expected = REFERENCE["short_features"]
    np.testing.assert_allclose(features[0, : len(expected)], expected, atol=FEATURE_TOLERANCE)


@pytest.mark.parametrize("name", CLIPS)
def test_tokens_and_scores_agree(exact, name):
    [frames] = exact.read_clips([CLIPS[name]])
    np.testing.assert_array_equal(frames.tokens[:, 0], REFERENCE[f"{name}_tokens"])
    expected = REFERENCE[f"{name}_scores"]
    np.testing.assert_allclose(frames.scores[:, :2], expected, atol=LOG_PROBABILITY_TOLERANCE)


def test_a_step_on_the_state_of_a_whole_reading_repeats_its_end(exact):
    clip, reader = read_sample()[: 31 * FRAME], exact.reader()
    [whole] = exact.read_clips([clip])
    np.testing.assert_allclose(reader.read(clip, 0, None).scores, whole.scores, atol=1e-3)
    end = reader.read(clip[20 * FRAME :], 20, clip[20 * FRAME - MARGIN : 20 * FRAME])
    np.testing.assert_array_equal(end.tokens[:, 0], whole.tokens[20:, 0])
    np.testing.assert_allclose(end.scores, whole.scores[20:], atol=1e-3)


@pytest.mark.parametrize("length", [0, 1, 159, 400, 1279, 1280])
def test_clips_too_short_for_a_word_give_none(model, length):
    assert list(model.transcribe([read_sample()[:length]])) == [[]]


@pytest.mark.parametrize("name", ["libri-1272", "libri-mixed"])
def test_eight_bits_cost_at_most_a_third_of_a_point(model, name):
    clips = recordings(name)
    ours = map(join, model.transcribe(clip.samples for clip in clips))
    reference = word_errors(clips, [row["reference"] for row in corpus(name)])
    assert percent(word_errors(clips, list(ours))) <= percent(reference) + 0.3
