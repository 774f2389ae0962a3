"""Lone modifiers and mouse buttons on X11, through pynput. A grab would make them useless."""

import asyncio
import contextlib
import importlib
from collections.abc import AsyncIterator, Iterator
from typing import Any

from Xlib.error import ConnectionClosedError

from granited.hotkeys.chord import ALT_GR, BUTTONS, MODIFIER_OF, keysyms
from granited.hotkeys.matcher import Matcher
from granited.hotkeys.switch import MissingExtraError, Switch

NAMES = {keysyms()[name]: name for name in (*MODIFIER_OF, ALT_GR)}
# With Shift down, the Alt keys report themselves as Meta.
NAMES |= {keysyms()["Meta_L"]: "Alt_L", keysyms()["Meta_R"]: "Alt_R"}


@contextlib.asynccontextmanager
async def watch(switch: Switch) -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()
    chord, matcher = switch.chord, Matcher(switch)

    def tell(name: str, down: bool) -> None:
        loop.call_soon_threadsafe(matcher.key_down if down else matcher.key_up, name)

    def on_key(key: Any, down: bool) -> None:
        # All that matters of any other key is that there was one.
        tell(NAMES.get(getattr(getattr(key, "value", key), "vk", 0), "other"), down)

    def on_click(_x: int, _y: int, button: Any, down: bool) -> None:
        if button.value == BUTTONS[chord.key]:
            tell(chord.key, down)

    try:
        # The import connects to the display.
        pynput = await asyncio.to_thread(importlib.import_module, "pynput")
    except ModuleNotFoundError:
        raise MissingExtraError(str(chord)) from None
    with contextlib.closing(matcher), contextlib.ExitStack() as stack:
        if chord.key in BUTTONS:
            await _start(pynput.mouse.Listener(on_click=on_click), stack)
        if chord.modifiers or chord.ends_in_modifier:
            keyboard = pynput.keyboard.Listener(
                on_press=lambda key: on_key(key, True), on_release=lambda key: on_key(key, False)
            )
            await _start(keyboard, stack)
        yield


async def _start(listener: Any, stack: contextlib.ExitStack) -> None:
    # A listener ends by tidying up on the server, which fails if the server is what ended it.
    listener.run = _unless_disconnected()(listener.run)
    listener.start()
    await asyncio.to_thread(listener.wait)
    stack.callback(_unless_disconnected()(listener.stop))


@contextlib.contextmanager
def _unless_disconnected() -> Iterator[None]:
    with contextlib.suppress(ConnectionClosedError):
        yield
