"""Greedy CTC decoding: frames in, words with times and confidence out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from granited.model.architecture import FRAME_SECONDS
from granited.model.encoder import BLANK, Frames
from granited.model.lattice import Alphabet
from granited.model.words import UNSPACED, Word

_MARK = r'\s?[.,;:!?…。、！？]+["»”」』)]*'
_OPENING = "¿¡«„「『"
# A word ends before a space, unless a mark follows that, and on either side of kana and kanji.
_WORD = re.compile(
    rf"(?P<body>\s*(?:[{_OPENING}]\s?)*(?!{_MARK}(?!\d))\S.*?)(?P<mark>(?:{_MARK})*)"
    rf"(?=$|\s|[{_OPENING}{UNSPACED}]|(?<=[{UNSPACED}。、！？])\w)"
)
_STRAY_COMMA = re.compile(r"[,、](?=[.,!?。、])")
# A token may come this many frames early or late and still be the same reading.
_SLACK = 2


@dataclass
class _Token:
    text: str
    first: int
    last: int


class Decoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        # Decoding drops a leading space, so each token is decoded after another.
        self._anchor = self._tokenizer.encode("a").ids[-1]
        self.texts = [self._spell([token]) for token in range(self._tokenizer.get_vocab_size())]
        """The text of each token: empty for the blank and other control tokens."""
        self.alphabet = Alphabet(self.texts)
        self._no_speech = self._tokenizer.token_to_id("<|nospeech|>")
        self._is_mark = np.array([bool(re.fullmatch(_MARK, text)) for text in self.texts])

    def decode(self, frames: Frames, first_frame: int = 0) -> list[Word]:
        tokens = list(self._tokens(frames))
        if not tokens:
            return []
        owners = [token for token in tokens for _ in token.text]
        matches = list(_WORD.finditer("".join(token.text for token in tokens)))
        starts = [owners[match.start()].first for match in matches]
        word_doubt, mark_doubt = self._doubts(frames)
        words = []
        for match, start, following in zip(
            matches, starts, [*starts[1:], len(frames)], strict=False
        ):
            end = owners[match.end("body") - 1].last + 1
            span = slice(start, max(following, end))
            words.append(
                Word(
                    body=match["body"],
                    mark=_STRAY_COMMA.sub("", match["mark"]),
                    start=(first_frame + start) * FRAME_SECONDS,
                    end=(first_frame + end) * FRAME_SECONDS,
                    confidence=1 - max(word_doubt[span]),
                    mark_confidence=1 - max(mark_doubt[span]),
                )
            )
        return words

    def chance_of_no_speech(self, frames: Frames) -> float:
        return float(np.exp(frames.scores[frames.tokens == self._no_speech]).sum())

    def _spell(self, tokens: list[int]) -> str:
        return self._tokenizer.decode([self._anchor, *tokens])[1:]

    def _tokens(self, frames: Frames) -> Iterator[_Token]:
        """Runs of one token are one token. The bytes of one character are joined."""
        fragments: list[int] = []
        latest = _Token("", 0, 0)
        previous = BLANK
        for frame, token in enumerate(frames.tokens[:, 0].tolist()):
            text = self.texts[token]
            if token == previous:
                if text:
                    latest.last = frame
            elif text:
                if "\ufffd" in text:
                    fragments.append(token)
                    text = self._spell(fragments)
                if "\ufffd" not in text:
                    fragments.clear()
                    yield (latest := _Token(text, frame, frame))
            previous = token

    def _doubts(self, frames: Frames) -> tuple[list[float], list[float]]:
        """For each frame, the chance of other letters, and of other punctuation.

        A frame's own probability would not do: it is low whenever the timing alone is unsure.
        """
        tokens, chances = frames.tokens[:, :4], np.exp(frames.scores[:, :4])
        best = tokens[:, 0]
        near = np.arange(len(tokens)) + np.arange(-_SLACK, _SLACK + 1)[:, None]
        inside = (near >= 0) & (near < len(tokens))
        tokens_near, chances_near = (each.take(near, 0, mode="clip") for each in (tokens, chances))
        doubts = chances * ((tokens != tokens_near[:, :, :1]).all(axis=0) & (tokens != BLANK))
        present = np.einsum("nfk,nfk,nf->f", chances_near, tokens_near == best[:, None], inside)
        doubts[:, 0] = (1 - present).clip(0) * (best != BLANK)
        is_mark = self._is_mark[tokens]
        return (
            (doubts * ~is_mark).sum(axis=1).clip(0, 1).tolist(),
            (doubts * is_mark).sum(axis=1).clip(0, 1).tolist(),
        )
