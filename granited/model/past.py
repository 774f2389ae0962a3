"""What each block computed for earlier frames, so that a step costs the same at any time.

Rows are kept in rings. Their order does not matter to attention, which is told each key's distance.
"""

from collections import deque

import numpy as np

from granited.audio.samples import Samples
from granited.model.architecture import RATES, Architecture
from granited.model.inputs import Feeds, attention_feeds, audio_feeds, padded_frames

MAX_REWIND = 64
"""How many frames before the end of the last window the next one may start."""
_PEAK_STEPS = 32


class Past:
    def __init__(self, sizes: Architecture) -> None:
        self._sizes = sizes
        slots = {rate: MAX_REWIND * rate + sizes.context_size // 2 for rate in RATES}
        self._row_in_slot = {rate: np.full(count, -1) for rate, count in slots.items()}
        self._peaks = deque([0.0], maxlen=_PEAK_STEPS)
        self._attended: Feeds = {}
        self._gated = []
        for layer, rate in enumerate(sizes.layer_rates):
            shape = 1, sizes.num_attention_heads, slots[rate], sizes.head_dim
            self._attended[f"past_keys_{layer}"] = np.zeros(shape, np.float32)
            self._attended[f"past_values_{layer}"] = np.zeros(shape, np.float32)
            self._gated.append(np.zeros((1, slots[rate], sizes.conv_channels), np.float32))

    def feeds(self, samples: Samples, first_frame: int, lead: Samples | None) -> Feeds:
        frames = padded_frames(len(samples))
        feeds = audio_feeds([samples], frames, lead) | self._attended
        feeds["past_peak"] += max(self._peaks)
        for rate, held in self._row_in_slot.items():
            rows = np.arange(first_frame * rate, (first_frame + frames) * rate)
            visible = np.append((held >= 0) & (held < rows[0]), feeds[f"valid_{rate}"] > 0)
            distances = np.subtract.outer(rows, np.append(held, rows))
            feeds |= attention_feeds(self._sizes, rate, distances, visible[None])
        for layer, rate in enumerate(self._sizes.layer_rates):
            rows = np.arange(-self._sizes.conv_reach, 0) + first_frame * rate
            gated = self._gated[layer].take(rows, axis=1, mode="wrap")
            gated[:, rows < 0] = 0
            feeds[f"past_gated_{layer}"] = gated
        return feeds

    def remember(self, outputs: Feeds, first_frame: int) -> None:
        self._peaks.append(outputs["peak"].item())
        slots = {}
        for rate, held in self._row_in_slot.items():
            rows = np.arange(outputs["tokens"].shape[1] * rate)[-len(held) :] + first_frame * rate
            slots[rate] = rows % len(held)
            held[slots[rate]] = rows
        for layer, rate in enumerate(self._sizes.layer_rates):
            last = slice(-len(slots[rate]), None)
            self._gated[layer][:, slots[rate]] = outputs[f"gated_{layer}"][:, last]
            for name in f"keys_{layer}", f"values_{layer}":
                self._attended[f"past_{name}"][:, :, slots[rate]] = outputs[name][:, :, last]
