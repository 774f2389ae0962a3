"""The tray icon: a microphone, drawn here so that it needs no icon theme."""

import functools
import math

SIZE = 44


@functools.cache
def microphone(colour: str) -> bytes:
    """ARGB rows, as StatusNotifierItem wants them. `colour` is six hexadecimal digits."""
    rgb = bytes.fromhex(colour)
    return b"".join(bytes([alpha]) + rgb for alpha in _coverage())


@functools.cache
def _coverage() -> bytes:
    distances = (_distance(x + 0.5 - SIZE / 2, y + 0.5) for y in range(SIZE) for x in range(SIZE))
    return bytes(round(255 * min(1, max(0, 0.5 - distance))) for distance in distances)


def _distance(x: float, y: float) -> float:
    """How far a point is outside the shape. x counts from the middle, and y from the top."""
    head = math.hypot(x, y - min(max(y, 10), 20)) - 7
    cradle = abs(math.hypot(x, y - 20) - 12) if y > 20 else math.hypot(abs(x) - 12, y - 20)
    stem = math.hypot(x, y - min(max(y, 32), 39))
    foot = math.hypot(max(abs(x) - 6, 0), y - 39)
    return min(head, min(cradle, stem, foot) - 2)
