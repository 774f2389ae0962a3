"""The graph's inputs, for a pass over whole clips and for a live step.

hops        samples in rows of 10 ms, with a margin on both sides
mel_rows    which mel frames to use: at a clip's ends, the outermost one is repeated
past_peak   the highest mel power before this window, which sets the floor of the features
valid_R     at each rate R, 1 for a row of audio and 0 for padding
distances_R the entry of the position table for each query and key
mask_R      0 where a query may see a key, and far below 0 elsewhere
past_*_L    for each block L, what an earlier step returned
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from granited.audio.samples import Samples
from granited.model.architecture import FRAME, HOP, RATES, Architecture

Feeds = dict[str, NDArray[Any]]

MARGIN = 5 * HOP // 2
"""Samples before a window that its first features depend on."""
_HIDDEN = np.float32(-1e4)


def row_count(samples: int, rate: int) -> int:
    """How many rows the blocks at this rate have for so many samples."""
    return (samples // HOP + 1) // 2 * rate // RATES[0]


def padded_frames(samples: int) -> int:
    return -(-row_count(samples, RATES[0]) // RATES[0])


def audio_feeds(clips: Sequence[Samples], frames: int, lead: Samples | None = None) -> Feeds:
    """Clips padded to `frames`. `lead` is the margin before a window that is not a beginning."""
    hops = np.zeros((len(clips), frames * FRAME + 4 * HOP), np.float32)
    for row, clip in zip(hops, clips, strict=True):
        mirrored = np.pad(clip, MARGIN, "reflect")[: len(row)]
        row[: len(mirrored)] = mirrored
    if lead is not None:
        hops[:, :MARGIN] = lead
    lengths = np.array([len(clip) for clip in clips])[:, None, None]
    last_mel = (lengths // HOP + 1) // 2 * 2
    feeds: Feeds = {
        "hops": hops.reshape(len(clips), -1, HOP),
        "mel_rows": np.arange(frames * FRAME // HOP + 2)[:, None].clip(int(lead is None), last_mel),
        "past_peak": np.zeros((len(clips), 1, 1), np.float32),
    }
    for rate in RATES:
        rows = np.array([row_count(len(clip), rate) for clip in clips])[:, None, None]
        feeds[f"valid_{rate}"] = (np.arange(frames * rate)[:, None] < rows).astype(np.float32)
    return feeds


def attention_feeds(
    sizes: Architecture, rate: int, distances: NDArray[np.int64], visible: NDArray[np.bool_]
) -> Feeds:
    reach = sizes.context_size - 1
    visible = visible[:, None, None, :] & (np.abs(distances) <= reach)
    return {
        f"distances_{rate}": (distances.clip(-reach, reach) + reach).astype(np.int32),
        f"mask_{rate}": np.where(visible, np.float32(0), _HIDDEN),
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
