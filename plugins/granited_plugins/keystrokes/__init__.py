"""Writes the dictation into the focused field, by the best route that the desktop offers."""

import contextlib

import granited
from granited_plugins.keystrokes.connections import Connections
from granited_plugins.keystrokes.settings import KeystrokesSettings
from granited_plugins.keystrokes.typist import Typist

_typist: Typist
_loaded = contextlib.ExitStack()


@granited.hookimpl
def on_load(settings: granited.Settings, host: granited.Host) -> None:
    global _typist
    chosen = settings.read(KeystrokesSettings)
    connections = _loaded.enter_context(Connections.share())
    _typist = typist = Typist(host, chosen, connections)
    _loaded.callback(lambda: connections.run(typist.close()))
    # Connect now: a Wayland input method is not told of a field that had the focus before it came.
    describe_status()


@granited.hookimpl
def on_unload() -> None:
    _loaded.close()


@granited.hookimpl
def describe_status() -> granited.Status:
    return _typist.connections.run(_typist.status())


@granited.hookimpl
def describe_target() -> granited.Target | None:
    return _typist.connections.run(_typist.begin())


@granited.hookimpl
def on_start(dictation: granited.Dictation, settings: granited.Settings) -> None:
    chosen = settings.read(KeystrokesSettings)
    _typist.connections.run(_typist.apply(chosen, is_terminal=dictation.profile == "terminal"))


@granited.hookimpl
def on_partial(text: str) -> None:
    _typist.connections.run(_typist.delivery.show(text))


@granited.hookimpl
def on_commit(text: str) -> None:
    _typist.connections.run(_typist.delivery.write(text))


@granited.hookimpl
def on_erase(count: int) -> None:
    with _typist.host.waiting():
        _typist.connections.run(_typist.delivery.erase(count))


@granited.hookimpl
def on_submit() -> None:
    with _typist.host.waiting():
        _typist.connections.run(_typist.delivery.submit())


@granited.hookimpl
def on_stop(reason: granited.Reason) -> None:
    with _typist.host.waiting():
        _typist.connections.run(_typist.delivery.finish(discard=reason == "lock"))


@granited.hookimpl
def on_repeat(text: str) -> None:
    describe_target()
    _typist.connections.run(_typist.apply(_typist.settings, is_terminal=False))
    on_commit(text)
    on_stop("stop")
