"""What the daemon and its worker say to each other, as MessagePack behind a length."""

import struct
from dataclasses import dataclass
from typing import Literal

import msgspec

from granited.model.settings import ModelSettings, Provider
from granited.streaming.bookmark import Bookmark
from granited.streaming.heard import Heard

LENGTH = struct.Struct("<I")
Phase = Literal["loading", "downloading", "building", "ready", "unloaded"]


@dataclass(frozen=True)
class ModelStatus:
    phase: Phase = "loading"
    detail: str = ""
    """Progress while downloading or building; once ready, why this provider is in use."""
    provider: Provider | None = None


class Message(msgspec.Struct, tag=True, array_like=True):
    def encode(self) -> bytes:
        body = msgspec.msgpack.encode(self)
        return LENGTH.pack(len(body)) + body


class Load(Message):
    settings: ModelSettings
    failed: dict[Provider, str]


class Begin(Message):
    """Also drops the dictation before it."""

    id: int
    end_after_silence: float
    bookmark: Bookmark


class Audio(Message):
    samples: bytes


class Configure(Message):
    patient: bool
    phrases: tuple[str, ...]


class Finish(Message):
    more_audio: bool


class Abort(Message):
    pass


class Ping(Message):
    """Sent back as soon as the worker is between passes."""


class Trying(Message):
    provider: Provider


class Status(Message):
    status: ModelStatus


class Notice(Message):
    """Something for the user, after which work goes on."""

    text: str


class Fetched(Message):
    """The language model's download is over, or there was none to make."""


class Failure(Message):
    """The worker's last words. Unless they are `final`, another worker may do better."""

    text: str
    final: bool


class Update(Message):
    id: int
    heard: Heard
    bookmark: Bookmark | None
    """None in a dictation's last update."""


Order = Load | Begin | Audio | Configure | Finish | Abort | Ping
Answer = Trying | Status | Notice | Fetched | Failure | Update | Ping
