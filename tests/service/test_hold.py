import pytest

from granited.service.hold import HoldKey


def effects(strokes):
    """What each of "p0.0 r0.1 ..." (a press or release, and its time) does: toggle, stop or -."""
    key = HoldKey()
    acts = {"p": (key.press, "toggle"), "r": (key.release, "stop")}
    return " ".join(
        acts[stroke[0]][1] if acts[stroke[0]][0](float(stroke[1:])) else "-"
        for stroke in strokes.split()
    )


@pytest.mark.parametrize(
    ("strokes", "expected"),
    [
        pytest.param("p0 r2", "toggle stop", id="hold"),
        pytest.param("p0 r0.1 p5 r5.1", "toggle - toggle -", id="two taps"),
        pytest.param("p0 r0.05 p0.15 r0.2", "toggle - toggle -", id="double tap"),
        pytest.param("r0 p0.02 p0.8 r0.9", "- toggle toggle -", id="release overtakes press"),
        pytest.param("r0 p3 r4", "- toggle stop", id="stray release"),
        pytest.param("p0 p0.66 p0.7 p0.74 r0.75", "toggle - - - stop", id="auto-repeat"),
        pytest.param("p0 p0.6 r0.65 p0.66 p2", "toggle - stop - toggle", id="late repeat"),
        pytest.param("p0 r1 p1.1 r2", "toggle stop toggle stop", id="hold again at once"),
        pytest.param("p0 p8 r8.1", "toggle toggle -", id="lost release"),
        pytest.param("p0 p0.9 p1.8", "toggle toggle toggle", id="quick taps with no releases"),
    ],
)
def test_key_strokes(strokes, expected):
    assert effects(strokes) == expected


def test_a_long_hold_with_auto_repeat_is_one_dictation():
    repeats = " ".join(f"p{0.5 + n / 30}" for n in range(300))
    assert effects(f"p0 {repeats} r10.5").replace("- ", "") == "toggle stop"
