"""Runs the language model, on the CPU and in the calling thread."""

import ctypes
import os
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from granited.model.cache import GRAPH
from granited.text.pieces import Shared

MOST_TOKENS = 128
FREQUENT_TOKENS = 12_288
"""They come first, and hold nearly all of the probability, so the softmax sums no others."""
VECTORS = "vectors.float16"
"""For each token, its input vector and its output vector."""


class Scorer(Shared):
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, ["CPUExecutionProvider"]
        )
        self._width = self._session.get_inputs()[0].shape[-1]
        self._vectors = (folder / VECTORS).open("rb", buffering=0)
        weakref.finalize(self, self._vectors.close)
        # Reading the tokenizer leaves much freed memory behind.
        ctypes.CDLL(None).malloc_trim(0)

    def compare(self, one: str, other: str) -> float:
        both = [list(self._tokenizer.encode(f"\n{text}").ids) for text in (one, other)]
        shortest = min(map(len, both))
        shared = next((at for at in range(1, shortest) if both[0][at] != both[1][at]), shortest)
        # Of a long text, the part around the first difference counts.
        start = max(shared - MOST_TOKENS // 2, 0)
        ours, theirs = (self._score(ids[start:][:MOST_TOKENS], shared - start) for ids in both)
        return ours - theirs

    def _score(self, tokens: Sequence[int], given: int) -> float:
        if len(tokens) <= given:
            return 0
        # Mapped into memory, the file would soon count whole toward the daemon's size.
        size = 2 * self._width * np.float16().itemsize
        rows = b"".join(os.pread(self._vectors.fileno(), size, size * token) for token in tokens)
        vectors = np.frombuffer(rows, np.float16).reshape(-1, 2, self._width).astype(np.float32)
        feeds = {"vectors": vectors[None, :-1, 0], "first": np.array([given - 1])}
        [states], [normalisers] = self._session.run(["states", "normalisers"], feeds)
        logits = (states * vectors[given:, 1]).sum(axis=1)
        rare = np.where(np.array(tokens[given:]) < FREQUENT_TOKENS, -np.inf, logits)
        return float((logits - np.logaddexp(normalisers, rare)).sum())
