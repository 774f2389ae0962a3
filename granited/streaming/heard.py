"""What the engine makes of the audio so far."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heard:
    """Text as the model writes it, with a space before each word that takes one.

    A mark comes with the word after it, also across a pause, or alone at the end: " Ask", " not",
    ", he said", pause, ". Then", " she left", ".". A word is split only when its first part was
    taken for a whole one: " auto", "matic".
    """

    committed: str = ""
    """New text that will never change."""
    tentative: str = ""
    """What seems to follow. It replaces the previous tentative text."""
    paused: bool = False
    """The speaker paused after the committed text."""
    verbatim: tuple[str, ...] = ()
    """The entries of the user's vocabulary in this text, whose spelling must not change."""
