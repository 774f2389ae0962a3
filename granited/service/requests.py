"""What a client may ask for, checked. A refusal quotes little, whatever was sent."""

import difflib
from collections.abc import Collection
from typing import Annotated, Any

import msgspec

from granited.errors import RefusedError

_QUOTE_LIMIT = 120


class StartOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An unknown field is refused: a misspelt `outputs` would type what was meant to be private."""

    profile: Annotated[str, msgspec.Meta(max_length=_QUOTE_LIMIT)] | None = None
    outputs: bool = True
    end_at_pause: bool = False


def parse_line(line: bytes, commands: Collection[str]) -> tuple[str, dict[str, Any]]:
    """The command of one line of JSON, and its other fields."""
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise RefusedError(f"a request is one JSON object a line: {error}") from None
    command = fields.pop("cmd", None)
    if not isinstance(command, str):
        raise RefusedError('a request names its command, as in {"cmd": "status"}')
    if command not in commands:
        quoted = command[:_QUOTE_LIMIT]
        [nearest] = difflib.get_close_matches(quoted, commands, n=1, cutoff=0)
        raise RefusedError(f"unknown command {quoted!r}; did you mean {nearest!r}?")
    return command, fields


def parse_options(fields: dict[str, Any]) -> StartOptions:
    try:
        return msgspec.convert(fields, StartOptions)
    except msgspec.ValidationError as error:
        valid = ", ".join(StartOptions.__struct_fields__)
        raise RefusedError(f"{str(error)[:_QUOTE_LIMIT]}; the options are {valid}") from None
