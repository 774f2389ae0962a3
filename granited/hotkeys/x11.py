"""The hotkey on X11: a grab that lets go of the keyboard at once, so that text can be typed."""

import asyncio
import contextlib
import os
import select
import threading
from collections.abc import Callable
from concurrent.futures import Future

from Xlib import X
from Xlib.error import ConnectionClosedError, DisplayError
from Xlib.ext import xinput

from granited.desktop import Desktop
from granited.hotkeys import passive
from granited.hotkeys.switch import HotkeyError, Switch
from granited.hotkeys.x11_grab import Grab, chord_mask, is_set, modifier_mask, unmute_what_was_left

# Raw events tell of a release at once. This catches one that had none, as when a keyboard goes.
HOLD_CHECK_SECONDS = 0.1
CLOSE_SECONDS = 2


async def listen(switch: Switch, desktop: Desktop) -> None:
    """Return when the display has gone."""
    async with contextlib.AsyncExitStack() as stack:
        keyboard = Keyboard(switch, desktop)
        switch.on_listening = keyboard.wake
        ended = asyncio.wrap_future(keyboard.ended)
        try:
            await asyncio.wait([ended, keyboard.ready], return_when=asyncio.FIRST_COMPLETED)
            if not ended.done():
                if switch.chord.passive:
                    await stack.enter_async_context(passive.watch(switch))
                how = "watched on X11" if switch.chord.passive else "X11 grab"
                switch.on_status(keyboard.cancel_problem or f"{switch.chord} ({how})")
            await asyncio.shield(ended)
        finally:
            switch.on_listening = None
            keyboard.stop()
            await asyncio.wait([ended], timeout=CLOSE_SECONDS)


class Keyboard:
    """Talks to the server on a thread of its own, since any client can make the server wait."""

    def __init__(self, switch: Switch, desktop: Desktop) -> None:
        self._switch = switch
        self._loop = asyncio.get_running_loop()
        self._wake_reader, self._wake_writer = os.pipe2(os.O_CLOEXEC | os.O_NONBLOCK)
        self._stopped = False
        self._held: set[Grab] = set()
        self._raw_events = 0
        self.cancel_problem: HotkeyError | None = None
        self.ready: asyncio.Future[None] = self._loop.create_future()
        self.ended: Future[None] = Future()
        threading.Thread(target=self._run, args=[desktop], name="hotkey", daemon=True).start()

    def wake(self) -> None:
        with contextlib.suppress(BlockingIOError, BrokenPipeError):
            os.write(self._wake_writer, b".")

    def stop(self) -> None:
        self._stopped = True
        os.close(self._wake_writer)

    def _run(self, desktop: Desktop) -> None:
        try:
            with contextlib.suppress(ConnectionClosedError), contextlib.ExitStack() as stack:
                stack.callback(os.close, self._wake_reader)
                self._connect(desktop, stack)
                self._tell(lambda: self.ready.set_result(None))
                self._serve()
            self.ended.set_result(None)
        except Exception as error:
            self.ended.set_exception(error)

    def _connect(self, desktop: Desktop, stack: contextlib.ExitStack) -> None:
        try:
            self._display = display = desktop.open_x11()
        except DisplayError as error:
            raise HotkeyError(
                str(error), "systemctl --user import-environment XAUTHORITY"
            ) from None
        stack.callback(display.close)
        stack.callback(display.sync)
        display.xinput_query_version()
        devices = display.xinput_query_device(xinput.AllDevices).devices
        if display.has_extension("XWAYLAND") or any("xwayland" in each.name for each in devices):
            raise HotkeyError(
                f"{desktop.address} is Xwayland, where a hotkey would miss every Wayland window",
                "systemctl --user import-environment WAYLAND_DISPLAY XDG_CURRENT_DESKTOP"
                " && systemctl --user restart granited",
            )
        chord, cancel = self._switch.chord, self._switch.cancel_chord
        # The cancel key must work while the hotkey, and so its modifiers, are held.
        holding = chord_mask(display, chord)
        holding |= modifier_mask(display, chord.key) if chord.ends_in_modifier else 0
        self._cancel = Grab(display, cancel, ignored=holding) if cancel else None
        self._key = None if chord.passive else Grab(display, chord)
        if self._key:
            stack.callback(self._key.close)
            if problem := self._key.claim():
                raise problem
        unmute_what_was_left(display)
        # Dictation works without the cancel key, so that is told and no more.
        self.cancel_problem = self._cancel.claim() if self._cancel else None
        self._update_grabs()

    def _serve(self) -> None:
        while not self._stopped:
            pressed = self._take_events()
            self._update_grabs()
            # A key that was just pressed may have come up before we asked for raw events.
            if not pressed and not self._display.pending_events():
                timeout = HOLD_CHECK_SECONDS if self._held else None
                select.select([self._display.fileno(), self._wake_reader], [], [], timeout)
                with contextlib.suppress(BlockingIOError):
                    os.read(self._wake_reader, 4096)

    def _take_events(self) -> bool:
        """Return whether a key was pressed."""
        # Release events are no guide: auto-repeat fakes them, and the real one goes to the focused
        # window. The keymap is read before the queue, so a late repeat cannot pass for a new press.
        keymap = self._display.query_keymap() if self._held else []
        released = {grab for grab in self._held if not is_set(keymap, grab.keycode)}
        pressed = False
        while self._display.pending_events():
            event = self._display.next_event()
            if event.type == X.KeyPress:
                pressed = True
                self._display.ungrab_keyboard(X.CurrentTime)
                self._display.sync()
                for grab in self._grabs():
                    if grab.keycode == event.detail:
                        released.discard(grab)
                        self._press(grab)
            elif event.type == X.MappingNotify and event.request == X.MappingKeyboard:
                self._display.refresh_keyboard_mapping(event)
                for grab in self._grabs():
                    grab.follow_keymap()
        self._held -= released
        if self._key in released:
            self._tell(self._switch.release)
        return pressed

    def _press(self, grab: Grab) -> None:
        if grab not in self._held:
            self._held.add(grab)
            self._tell(self._switch.press if grab is self._key else self._switch.cancel)

    def _update_grabs(self) -> None:
        for grab in self._grabs():
            if grab in self._held:
                grab.enter("held")
            elif self._switch.listening:
                grab.enter("typing")
            else:
                grab.enter("idle" if grab is self._key else "off")
        root = self._display.screen().root
        raw_events = xinput.RawKeyReleaseMask if self._held else 0
        if key := self._key:
            if key.mask:
                # Alone, a chord's key must go on repeating. Raw events only wake us to look at
                # the modifiers: which key they were about is never read.
                raw_events = xinput.RawKeyPressMask | xinput.RawKeyReleaseMask
            key.mute_repeat(not key.mask or root.query_pointer().mask & key.mask == key.mask)
        if raw_events != self._raw_events:
            self._raw_events = raw_events
            root.xinput_select_events([(xinput.AllMasterDevices, raw_events)])
        self._display.sync()

    def _grabs(self) -> list[Grab]:
        return [grab for grab in (self._key, self._cancel) if grab]

    def _tell(self, callback: Callable[[], None]) -> None:
        if not self._stopped:
            self._loop.call_soon_threadsafe(callback)
