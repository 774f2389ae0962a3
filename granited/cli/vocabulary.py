"""`granited vocabulary`: edits the file, which a daemon reads anew for each dictation."""

import contextlib
from collections.abc import Iterator

import click

from granited.cli.terminal import print_text
from granited.errors import ConfigError


@click.group()
def vocabulary() -> None:
    """Names and jargon to listen for, and to spell your way."""


@vocabulary.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
def add(words: tuple[str, ...]) -> None:
    """Add words, or change their spelling. Quote a name of several words."""
    from granited.model.lexicon import sound_of
    from granited.model.vocabulary import LONGEST_ENTRY, tidy

    new = {sound_of(word): tidy(word) for word in words}
    for sound, entry in new.items():
        if not any(map(str.isalnum, sound)) or entry[0] == "#" or not entry.isprintable():
            raise ConfigError(f"{entry!r} is not a word that can be spoken")
        if len(entry) > LONGEST_ENTRY:
            raise ConfigError(f"an entry can have at most {LONGEST_ENTRY} characters")
    with _editing() as lines:
        lines[:] = [new.pop(sound_of(line), line) for line in lines]
        lines += new.values()


@vocabulary.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
def remove(words: tuple[str, ...]) -> None:
    """Remove words, whatever their capitals."""
    from granited.model.lexicon import sound_of

    with _editing() as lines:
        listed = set(map(sound_of, lines)) - {""}
        if missing := [word for word in words if sound_of(word) not in listed]:
            raise ConfigError(
                f"not in the vocabulary, so nothing was removed: {', '.join(missing)}"
            )
        unwanted = set(map(sound_of, words))
        lines[:] = [line for line in lines if sound_of(line) not in unwanted]


@vocabulary.command("list")
def list_() -> None:
    """Print the words, one a line."""
    from granited.model.vocabulary import load_entries

    if entries := load_entries():
        print_text("\n".join(entries))


@contextlib.contextmanager
def _editing() -> Iterator[list[str]]:
    """The file's lines, comments included. They are written back whole or not at all."""
    from filelock import FileLock

    from granited import paths
    from granited.config import read_text, write_text
    from granited.model.vocabulary import entries_in

    # Resolved, so that a link into the user's dotfiles stays a link.
    file = paths.vocabulary_file().resolve()
    try:
        with FileLock(paths.state_dir() / "vocabulary.lock"):
            lines = read_text(file).splitlines()
            yield lines
            text = "".join(f"{line}\n" for line in lines)
            entries_in(text, file)
            write_text(file, text, 0o600)
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None
