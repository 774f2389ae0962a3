"""The keyboard's modifiers and layout group, from XKB, which python-xlib does not cover."""

import contextlib
from collections.abc import Iterator
from typing import Any

from Xlib import X
from Xlib.protocol import rq

CORE_KEYBOARD = 0x100


def _request(opcode: int, *fields: rq.Field) -> rq.Struct:
    return rq.Struct(rq.Card8("opcode"), rq.Opcode(opcode), rq.RequestLength(), *fields)


def _reply(*fields: rq.Field) -> rq.Struct:
    return rq.Struct(
        rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), *fields
    )


class _UseExtension(rq.ReplyRequest):
    _request = _request(0, rq.Card16("major"), rq.Card16("minor"))
    _reply = _reply(rq.Pad(24))


class _GetState(rq.ReplyRequest):
    _request = _request(4, rq.Card16("device"), rq.Pad(2))
    _reply = _reply(
        rq.Pad(1), rq.Card8("held"), rq.Pad(1), rq.Card8("locked"), rq.Pad(1), rq.Card8("group"),
        rq.Pad(18),
    )  # fmt: skip


class _LatchLockState(rq.Request):
    _request = _request(
        5, rq.Card16("device"), rq.Card8("affected"), rq.Card8("locked"), rq.Bool("set_group"),
        rq.Card8("group"), rq.Pad(6),
    )  # fmt: skip


class Xkb:
    def __init__(self, display: Any) -> None:
        opcode = display.query_extension("XKEYBOARD").major_opcode
        self._to = {"display": display.display, "opcode": opcode}
        _UseExtension(**self._to, major=1, minor=0)

    def modifier_is_held(self) -> bool:
        return bool(self._state().held)

    @contextlib.contextmanager
    def plain(self) -> Iterator[None]:
        """Caps Lock off and the first layout on, for the keys sent in this block."""
        state = self._state()
        if not (state.locked & X.LockMask or state.group):
            yield
            return
        self._lock(0, 0)
        try:
            yield
        finally:
            self._lock(state.locked & X.LockMask, state.group)

    def _state(self) -> Any:
        return _GetState(**self._to, device=CORE_KEYBOARD)

    def _lock(self, caps: int, group: int) -> None:
        _LatchLockState(
            **self._to, device=CORE_KEYBOARD, affected=X.LockMask, locked=caps, set_group=True,
            group=group,
        )  # fmt: skip
