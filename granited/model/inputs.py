"""The graph's inputs, for a pass over whole clips and for a live step.

hops        samples in rows of 10 ms, with a margin on both sides
mel_rows    which mel frames to use: at a clip's ends, the outermost one is repeated
past_peak   the highest mel power before this window, which sets the floor of the features
valid_R     at each rate R, 1 for a row of audio and 0 for padding
distances_R the entry of the position table for each query and key
mask_R      0 where a query may see a key, and far below 0 elsewhere
past_*_L    for each block L, what an earlier step returned

The float16 graph has no past, and makes its own masks. In place of the distances it takes

positions_R for each head, query and key, an index into a block's flattened position scores
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from granited.audio.samples import Samples
from granited.model.architecture import FRAME, HOP, RATES, Architecture

Feeds = dict[str, NDArray[Any]]

MARGIN = 5 * HOP // 2
"""Samples before a window that its first features depend on."""
HIDDEN = np.float32(-1e4)
SHAPE_NODES = {rate: f"folded_shape_{rate}" for rate in RATES}
"""The nodes of the float16 graph that work on shapes, and so belong on the CPU."""


def row_count(samples: int, rate: int) -> int:
    """How many rows the blocks at this rate have for so many samples."""
    return (samples // HOP + 1) // 2 * rate // RATES[0]


def padded_frames(samples: int) -> int:
    return -(-row_count(samples, RATES[0]) // RATES[0])


def _mirrored(clip: Samples) -> Samples:
    """The margin before a clip: its start, backwards."""
    if len(clip) > MARGIN:
        return clip[MARGIN:0:-1]
    return np.pad(clip, MARGIN, "reflect" if len(clip) else "constant")[:MARGIN]


def hops(clips: Sequence[Samples], frames: int, lead: Samples | None = None) -> Samples:
    """Clips padded to `frames`. `lead` is the margin before a window that is not a beginning."""
    rows = np.empty((len(clips), frames * FRAME + 4 * HOP), np.float32)
    for free, clip in zip(rows, clips, strict=True):
        for part in _mirrored(clip) if lead is None else lead, clip, _mirrored(clip[::-1])[::-1]:
            free[: len(part)] = part[: len(free)]
            free = free[len(part) :]
        free[:] = 0
    return rows.reshape(len(clips), -1, HOP)


def _mel_rows(clips: Sequence[Samples], frames: int, lead: Samples | None) -> NDArray[np.int64]:
    last = (np.array([[len(clip)] for clip in clips]) // HOP + 1) // 2 * 2
    return np.arange(frames * FRAME // HOP + 2).clip(int(lead is None), last)


def _valid_feeds(clips: Sequence[Samples], frames: int, kind: DTypeLike) -> Feeds:
    feeds: Feeds = {}
    for rate in RATES:
        rows = np.array([row_count(len(clip), rate) for clip in clips])[:, None, None]
        feeds[f"valid_{rate}"] = (np.arange(frames * rate)[:, None] < rows).astype(kind)
    return feeds


def audio_feeds(clips: Sequence[Samples], frames: int, lead: Samples | None = None) -> Feeds:
    return _valid_feeds(clips, frames, np.float32) | {
        "hops": hops(clips, frames, lead),
        "mel_rows": _mel_rows(clips, frames, lead)[:, :, None],
        "past_peak": np.zeros((len(clips), 1, 1), np.float32),
    }


def attention_feeds(
    sizes: Architecture, rate: int, distances: NDArray[np.int64], visible: NDArray[np.bool_]
) -> Feeds:
    reach = sizes.context_size - 1
    visible = visible[:, None, None, :] & (np.abs(distances) <= reach)
    return {
        f"distances_{rate}": (distances.clip(-reach, reach) + reach).astype(np.int32),
        f"mask_{rate}": np.where(visible, np.float32(0), HIDDEN),
    }


def whole_feeds(sizes: Architecture, clips: Sequence[Samples], frames: int) -> Feeds:
    """No past, and attention in fixed blocks: the model as it was trained."""
    feeds = audio_feeds(clips, frames)
    for rate in RATES:
        width = min(sizes.context_size, frames * rate)
        valid = np.pad(feeds[f"valid_{rate}"][:, :, 0] > 0, [(0, 0), (0, -frames * rate % width)])
        distances = np.subtract.outer(np.arange(width), np.arange(width))
        feeds |= attention_feeds(sizes, rate, distances, valid.reshape(-1, width))
    silence = np.zeros((len(clips), sizes.conv_reach, sizes.conv_channels), np.float32)
    for layer, rate in enumerate(sizes.layer_rates):
        blocks = len(feeds[f"mask_{rate}"])
        nothing = np.zeros((blocks, sizes.num_attention_heads, 0, sizes.head_dim), np.float32)
        feeds[f"past_keys_{layer}"] = feeds[f"past_values_{layer}"] = nothing
        feeds[f"past_gated_{layer}"] = silence
    return feeds


def length_feeds(clips: Sequence[Samples], frames: int, lead: Samples | None = None) -> Feeds:
    """The float16 graph's inputs that say where the audio ends."""
    rows = _mel_rows(clips, frames, lead)
    in_batch = rows + np.arange(len(clips))[:, None] * rows.shape[1]
    return _valid_feeds(clips, frames, np.float16) | {"mel_rows": in_batch.astype(np.int32)}


def position_feeds(sizes: Architecture, frames: int) -> Feeds:
    """Those that only depend on `frames`, which must fill whole attention blocks, or only one."""
    heads, entries = sizes.num_attention_heads, 2 * sizes.context_size
    feeds: Feeds = {}
    for rate in RATES:
        width = min(sizes.context_size, frames * rate)
        head, query, key = np.ogrid[:heads, :width, :width]
        entry = query - key + sizes.context_size - 1
        feeds[f"positions_{rate}"] = ((query * heads + head) * entries + entry).astype(np.int32)
    return feeds
