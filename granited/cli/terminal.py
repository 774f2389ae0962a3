"""Print text so that a terminal cannot take any of it for a command."""

import sys

_CONTROLS = (*range(0x20), *range(0x7F, 0xA0))
_ESCAPES = {code: f"\\x{code:02x}" for code in _CONTROLS if chr(code) not in "\n\t"}


def printable(text: str) -> str:
    """The text, with control characters other than newline and tab written out."""
    return text.translate(_ESCAPES)


def print_text(text: str) -> None:
    """A pipe or file gets the exact text, in UTF-8. A terminal gets what its locale can show."""
    if sys.stdout.isatty():
        line = printable(text).encode(sys.stdout.encoding, "backslashreplace")
    else:
        line = text.encode()
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.flush()


def print_error(problem: object) -> None:
    print(f"granited: {printable(str(problem))}", file=sys.stderr)
