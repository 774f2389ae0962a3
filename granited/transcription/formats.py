"""Each format turns one file's words into pieces of output, as the words arrive."""

import functools
import html
import json
import re
from collections.abc import Callable, Iterable, Iterator

from granited.model.words import Word
from granited.transcription.subtitles import Cue, cues

Format = Callable[[str, Iterable[Word]], Iterator[str]]
_json = functools.partial(json.dumps, ensure_ascii=False)


def _spaced(words: Iterable[Word]) -> Iterator[str]:
    for index, word in enumerate(words):
        yield word.text if index else word.text.lstrip()


def as_text(_name: str, words: Iterable[Word]) -> Iterator[str]:
    yield from (re.sub(r"\s", " ", text) for text in _spaced(words))
    yield "\n"


def as_json(name: str, words: Iterable[Word]) -> Iterator[str]:
    # A file's name need not be UTF-8, so it alone is written with escapes.
    yield f'{{"file": {json.dumps(name)}, "words": ['
    text = ""
    for word in words:
        fields = {
            "word": word.text.strip(),
            "start": round(word.start, 2),
            "end": round(word.end, 2),
            "confidence": round(word.confidence, 3),
        }
        yield (", " if text else "") + _json(fields)
        text += word.text
    yield f'], "text": {_json(text.strip())}}}\n'


def as_srt(_name: str, words: Iterable[Word]) -> Iterator[str]:
    for number, cue in enumerate(cues(words), 1):
        # SRT has no escapes, and players show "&lt;" as it is. An invisible word joiner after
        # the character that opens a tag or an arrow keeps it text.
        text = re.sub(r"<(?=\S)|\{(?=\S)|--(?=>)|\\", "\\g<0>\u2060", "\n".join(cue.lines))
        yield f"{number}\n{_times(cue, ',')}\n{text}\n\n"


def as_vtt(_name: str, words: Iterable[Word]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in cues(words):
        text = html.escape("\n".join(cue.lines), quote=False)
        yield f"{_times(cue, '.')}\n{text}\n\n"


def _times(cue: Cue, point: str) -> str:
    def clock(seconds: float) -> str:
        whole, milliseconds = divmod(round(seconds * 1000), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"

    return f"{clock(cue.start)} --> {clock(cue.end)}"


FORMATS: dict[str, Format] = {"text": as_text, "json": as_json, "srt": as_srt, "vtt": as_vtt}
