"""Signs that a file was cut short, which FFmpeg passes over in silence."""

import os
from typing import BinaryIO

import av
from av.container import InputContainer

# A recorder that writes to a pipe cannot know the size, and puts about 2 or 4 GB.
_UNKNOWN_WAV_SIZE = 0x7FFF_0000
# Some programs count the header in, or leave out a padding byte.
_WAV_SLACK = 128
_OGG_PAGE = b"OggS\0"
_OGG_HEADER = 27
_LONGEST_OGG_PAGE = _OGG_HEADER + 255 * 256


def exact_seconds(media: InputContainer, stream: av.AudioStream) -> float:
    """The sound's length where the file states it, or 0 where FFmpeg only estimates it."""
    kind = media.format.name.partition(",")[0]
    if kind == "matroska" and len(media.streams) == 1:
        return ((media.duration or 0) - (media.start_time or 0)) / av.time_base
    # The encoder's delay comes from the same MP3 header as the count of frames.
    if kind in ("flac", "mov") or (kind == "mp3" and stream.start_time):
        return float((stream.duration or 0) * (stream.time_base or 0))
    return 0


def ends_early(file: BinaryIO) -> bool:
    """Whether a WAV file, or an Ogg file's last page, is smaller than its header says."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(8)
    if head.startswith(b"RIFF"):
        return size + _WAV_SLACK < int.from_bytes(head[4:], "little") < _UNKNOWN_WAV_SIZE
    if head.startswith(_OGG_PAGE):
        # Not the end-of-stream flag, which many recorders never set.
        file.seek(max(0, size - _LONGEST_OGG_PAGE))
        _, marker, rest = file.read().rpartition(_OGG_PAGE)
        page = marker + rest
        body = _OGG_HEADER + sum(page[_OGG_HEADER - 1 : _OGG_HEADER])
        return len(page) < body + sum(page[_OGG_HEADER:body])
    return False
