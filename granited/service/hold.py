"""Hold to talk, tap to toggle, from presses and releases that may repeat, swap or go missing."""

import math

TAP_SECONDS = 0.35
"""A key that is down for longer is being held."""
OVERTAKE_SECONDS = 0.25
"""Each press and release may be a process of its own, and one can overtake another by this much."""
REPEAT_SECONDS = 0.85
"""Just over the usual delays before auto-repeat, of which X's 0.66 s is the longest. After a longer
gap the release was lost, or the desktop sends none."""


class HoldKey:
    def __init__(self) -> None:
        self._down_at: float | None = None
        self._last_press = -math.inf
        self._early_release = -math.inf
        self._repeats_until = -math.inf

    def press(self, now: float) -> bool:
        """Whether this is a new stroke of the key, which toggles."""
        since_last, self._last_press = now - self._last_press, now
        if now < self._repeats_until or (self._down_at is not None and since_last < REPEAT_SECONDS):
            return False
        already_up = now - self._early_release < OVERTAKE_SECONDS
        self._early_release = -math.inf
        self._down_at = None if already_up else now
        return True

    def release(self, now: float) -> bool:
        """Whether this ends a hold, and not a tap."""
        down_at, self._down_at = self._down_at, None
        if down_at is None:
            self._early_release = now
            return False
        if self._last_press > down_at:
            self._repeats_until = now + OVERTAKE_SECONDS
        return now - down_at >= TAP_SECONDS
