"""How often to step, going by what steps cost on this machine now."""

import statistics
from collections import deque

from granited.model.architecture import FRAME_SECONDS
from granited.model.encoder import Pace

# A machine steps more often than its device's usual pace as long as that takes no more than this.
_SHARE_OF_TIME = 0.07


class Pacer:
    """An overloaded machine needs no pacing: its engine catches up by skipping steps."""

    def __init__(self, pace: Pace) -> None:
        self._slowest = pace.interval
        self._costs: deque[float] = deque(maxlen=9)

    def interval_after(self, cost: float) -> int:
        """The frames until the next step, given the seconds that the last one took."""
        self._costs.append(cost)
        affordable = round(statistics.median(self._costs) / _SHARE_OF_TIME / FRAME_SECONDS)
        return max(1, min(affordable, self._slowest))
