"""The GPUs' graphs, with their buckets, masks and batches, against the exact one, on the CPU."""

import numpy as np
import onnx
import onnxruntime
import pytest

from granited.model import spread
from granited.model.architecture import FRAME, read_architecture
from granited.model.cache import GRAPH
from granited.model.cpu import CpuEncoder
from granited.model.gpu.encoder import GpuEncoder, Session, session_options
from granited.model.graph import write_graph
from granited.model.guard import Guard
from granited.model.inputs import MARGIN
from granited.model.sample import read_sample

# Of log-probabilities. Float16 gives up to 0.01, and a wrong mask or position 0.1 or more.
TOLERANCE = 0.03


def speech(length, start=8000):
    return np.resize(read_sample()[start:], length)


@pytest.fixture(scope="module")
def exact(small_checkpoint):
    write_graph(small_checkpoint, small_checkpoint / GRAPH, "float32")
    return CpuEncoder(small_checkpoint, threads=1)


@pytest.fixture(scope="module", params=["float16", "spread16"])
def encoder(request, small_checkpoint, tmp_path_factory):
    file = tmp_path_factory.mktemp(request.param) / GRAPH
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spread, "_SHORTEST_SUM", 16)  # or so small a model has nothing to cut
        write_graph(small_checkpoint, file, request.param)
    graph = onnx.load(file, load_external_data=False)
    for node in graph.graph.node:
        for hint in [each for each in node.attribute if each.name == "input_channels"]:
            node.attribute.remove(hint)  # which only CUDA accepts
    file.write_bytes(graph.SerializeToString())
    runtime = onnxruntime.InferenceSession(file, session_options(), ["CPUExecutionProvider"])
    return GpuEncoder(Session(runtime, "cpu", 512), read_architecture(small_checkpoint))


def assert_same(ours, theirs):
    assert len(ours) == len(theirs)
    np.testing.assert_allclose(ours.all_scores, theirs.all_scores, atol=TOLERANCE)
    clear = theirs.all_scores[..., 0] - theirs.all_scores[..., 1] > 2 * TOLERANCE
    assert (ours.all_tokens[clear, 0] == theirs.all_tokens[clear, 0]).all()


def test_a_window_in_any_bucket_reads_as_the_clip_alone_does(encoder, exact):
    # Longer ones come first too, so that whatever they leave in a bucket would show.
    for frames in 128, 125.7, 64.2, 64, 33, 32, 31.9, 20, 20.3, 1:
        clip = speech(int(frames * FRAME))
        assert_same(encoder.reader().read(clip, 0, None), next(exact.read_clips([clip])))


def test_a_later_window_starts_from_its_lead(encoder, exact):
    lead, window = np.split(speech(MARGIN + 30 * FRAME), [MARGIN])
    first = encoder.reader().read(window, 0, None)
    later = encoder.reader().read(window, 200, lead)
    assert_same(later, exact.reader().read(window, 0, lead))
    assert not np.array_equal(first.scores, later.scores)


def test_clips_in_batches_read_as_they_do_alone_and_keep_their_order(encoder, exact):
    lengths = [129 * FRAME + 700, 5000, 0, 300, 530 * FRAME, 40 * FRAME, 1, 90 * FRAME + 1]
    # Each clip's own peak must set the floor of its features.
    clips = [speech(length, 3000 * at) / 100 ** (at % 2) for at, length in enumerate(lengths)]
    readings = list(encoder.read_clips(clips))
    for ours, theirs in zip(readings, exact.read_clips(clips), strict=True):
        assert_same(ours, theirs)


def test_a_fault_in_the_source_of_the_clips_is_not_blamed_on_the_gpu(encoder):
    def clips():
        yield speech(FRAME)
        raise OSError("unreadable")

    readings = Guard(encoder, successor=pytest.fail).read_clips(clips())
    assert len(next(readings)) == 1
    with pytest.raises(OSError, match="unreadable"):
        next(readings)
