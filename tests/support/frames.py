"""Made-up output of the network, for cases that no recording gives on demand."""

from granited.model.encoder import BLANK, Frames


def frames_of(tokens):
    frames = Frames.blank(len(tokens))
    frames.tokens[:, 0] = tokens
    return frames


def saying(tokenizer, text):
    return frames_of([each for token in tokenizer.encode(text).ids for each in (token, BLANK)])
