"""The user's own words."""

from collections.abc import Iterable


class Vocabulary:
    def __init__(self, entries: Iterable[str] = ()) -> None:
        self.entries = tuple(entries)


def load_vocabulary() -> Vocabulary:
    return Vocabulary()
