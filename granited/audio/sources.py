"""What can be recorded, and which of it the config means."""

from dataclasses import dataclass

from granited.errors import MicrophoneError

LIST_THEM = "`granited devices` lists them"


@dataclass(frozen=True)
class Source:
    name: str
    description: str = ""
    default: bool = False
    monitor: bool = False
    """It carries what an output plays, not what a microphone hears."""
    bluetooth: bool = False


def choose(sources: list[Source], wanted: str) -> Source:
    """The source with that name, or with no name the default microphone."""
    microphones = [source for source in sources if not source.monitor]
    if not wanted:
        if not microphones:
            raise MicrophoneError("no microphone was found; plug one in")
        return max(microphones, key=lambda source: source.default)

    part = wanted.casefold()
    # A headset's name is also part of its monitor's, so only a whole name can mean a monitor.
    matches = (
        [s for s in sources if wanted == s.name]
        or [s for s in sources if part == s.description.casefold()]
        or [s for s in microphones if part in s.name.casefold() or part in s.description.casefold()]
    )
    if not matches:
        raise MicrophoneError(f"no microphone is named {wanted!r}; {LIST_THEM}")
    if len(matches) > 1:
        names = ", ".join(source.name for source in matches)
        raise MicrophoneError(f"more than one microphone is named {wanted!r}: {names}")
    return matches[0]
