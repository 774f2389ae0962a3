from types import SimpleNamespace

import numpy as np
import pytest

from granited.model.architecture import FRAME
from granited.streaming.tape import Tape
from tests.support.frames import frames_of


def spliced(old, seam, new):
    """A character is a frame's best token, and `_` the blank."""
    readings = (frames_of([ord(each) * (each != "_") for each in text]) for text in (old, new))
    tape = Tape(SimpleNamespace(read=lambda *_: next(readings)))
    tape.add(np.zeros((seam + len(new)) * FRAME, np.float32))
    tape.read(0)
    tape.read(seam)
    return "".join(chr(token) for token in tape.frames_from(0).tokens[:, 0] if token)


@pytest.mark.parametrize(
    ("old", "seam", "new", "tokens"),
    [
        ("a__b__c_", 4, "b__c__d", "abcd"),
        ("a___b_c_.", 4, "__c__d", "abcd"),
        ("a___b_._", 4, "___._c", "a.c"),
        ("a___,b_,c_.", 3, "___,__b_,_c", "a,b,c"),
        ("a_b__b__b_.", 7, "_b__b__c", "abbbbc"),
        ("a_b_c_b_._", 5, "_b_c_e", "abcbce"),
    ],
    ids=[
        "drifts over the seam",
        "drifts out of the window",
        "withdrawn before the full stop",
        "drifts toward its twin",
        "a real repeat",
        "a repeat of two",
    ],
)
def test_two_readings_are_joined_with_no_token_doubled_or_lost(old, seam, new, tokens):
    assert spliced(old, seam, new) == tokens
