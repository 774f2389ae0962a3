"""Spoken punctuation, layout and undo."""

from dataclasses import dataclass

import granited
from granited_plugins.commands.readings import Readings
from granited_plugins.commands.spoken import SpokenCommands
from granited_plugins.commands.table import CommandTable, read_commands
from granited_plugins.commands.undo import Memory, Undo


@dataclass(frozen=True)
class CommandSettings:
    send: bool = False
    undo: bool = True


_memory: Memory


@granited.hookimpl
def on_load(host: granited.Host) -> None:
    global _memory
    _memory = Memory(host)


@granited.hookimpl
def make_processors(
    dictation: granited.Dictation, settings: granited.Settings
) -> list[granited.Processor]:
    chosen = settings.read(CommandSettings)
    in_terminal = "terminal" in (dictation.profile, dictation.target.purpose)
    commands = read_commands(_memory.host.config_dir / "phrases", dictation.languages, in_terminal)
    table = CommandTable(commands, send=chosen.send and not in_terminal, undo=chosen.undo)
    model = _memory.host.language_model() if "en" in dictation.languages else None
    readings = Readings(model, table) if model else None
    return [
        SpokenCommands(table, dictation.languages, readings),
        Undo(table, _memory, dictation.target),
    ]
