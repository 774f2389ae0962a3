"""The part of the graph that turns samples into log-mel features."""

import numpy as np
from numpy.typing import NDArray

from granited.audio.samples import SAMPLE_RATE
from granited.model.architecture import HOP
from granited.model.writer import GraphWriter, Value

_FFT = 512
_WINDOW = 400
_BINS = _FFT // 2 + 1
_FLOOR_BELOW_PEAK = 8


def _scalar(value: float) -> NDArray[np.float32]:
    return np.array(value, np.float32)


def _fourier_basis() -> NDArray[np.float32]:
    """A Hann-windowed DFT over three hops, as a matrix: every provider is quick at those."""
    window = np.pad(np.hanning(_WINDOW + 1)[:-1], (3 * HOP - _WINDOW) // 2)
    angles = np.outer(np.arange(3 * HOP), np.arange(_BINS)) * (2 * np.pi / _FFT)
    return np.asarray(np.hstack([np.cos(angles), np.sin(angles)]) * window[:, None], np.float32)


def mel_filters(bands: int) -> NDArray[np.float32]:
    """Triangles on the HTK scale."""
    edges = 700 * (np.geomspace(1, 1 + SAMPLE_RATE / 2 / 700, bands + 2) - 1)
    hertz = np.linspace(0, SAMPLE_RATE / 2, _BINS)
    filters = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(bands)]
    return np.stack(filters, axis=1).astype(np.float32)


def _three_in_a_row(graph: GraphWriter, rows: Value) -> list[Value]:
    return [graph.op("Slice", rows, [at], [end], [1]) for at, end in enumerate((-2, -1, 2**31))]


def _mel_power(graph: GraphWriter, bands: int) -> Value:
    op = graph.op
    hops = graph.input("hops", np.float32, "batch", "hop_count", HOP)
    spectrum = op("MatMul", op("Concat", *_three_in_a_row(graph, hops), axis=2), _fourier_basis())
    # The filters come twice, for the real parts and the imaginary.
    return op("MatMul", op("Mul", spectrum, spectrum), np.tile(mel_filters(bands), (2, 1)))


def _features(graph: GraphWriter, power: Value, peak: Value, bands: int) -> Value:
    op = graph.op
    floor = op("Mul", peak, _scalar(10**-_FLOOR_BELOW_PEAK))
    logs = op("Log", op("Max", power, op("Max", floor, _scalar(1e-10))))
    before, now, after = _three_in_a_row(graph, op("Mul", logs, _scalar(1 / (4 * np.log(10)))))
    deltas = op("Mul", op("Sub", after, before), _scalar(0.5))
    features = op("Concat", op("Add", now, _scalar(1)), deltas, axis=2)
    return op("Reshape", features, [0, -1, 4 * bands])


def add_front_end(graph: GraphWriter, bands: int) -> Value:
    """Float32 features at 50 Hz. `granited.model.inputs` explains the inputs."""
    op = graph.op
    mel_rows = graph.input("mel_rows", np.int64, "batch", "mel_count", 1)
    past_peak = graph.input("past_peak", np.float32, "batch", 1, 1)
    power = op("GatherND", _mel_power(graph, bands), mel_rows, batch_dims=1)
    own_peak = op("ReduceMax", power, [1, 2])
    graph.output("peak", own_peak, np.float32)
    return _features(graph, power, op("Max", own_peak, past_peak), bands)


def add_stateless_front_end(graph: GraphWriter, bands: int) -> Value:
    """The same with no past, and without GatherND, which a CUDA graph cannot replay."""
    op = graph.op
    mel_rows = graph.input("mel_rows", np.int32, "batch", "mel_count")
    power = op("Gather", op("Reshape", _mel_power(graph, bands), [-1, bands]), mel_rows)
    return _features(graph, power, op("ReduceMax", power, [1, 2]), bands)
