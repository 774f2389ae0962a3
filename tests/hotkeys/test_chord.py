import pytest

from granited.config import Config, Settings
from granited.errors import ConfigError
from granited.hotkeys.chord import Chord


@pytest.mark.parametrize(
    "text, chord",
    [
        ("f9", "F9"),
        (" Shift + Control + D ", "ctrl+shift+d"),
        ("Right Ctrl", "Control_R"),
        ("ctrl+super", "ctrl+Super_L"),
        ("win+Scroll Lock", "super+Scroll_Lock"),
        ("XF86AudioPlay", "XF86AudioPlay"),
        ("AltGr", "ISO_Level3_Shift"),
        ("Mouse8", "mouse8"),
    ],
)
def test_keys_are_read_as_people_write_them(text, chord):
    assert str(Chord.parse(text)) == chord


@pytest.mark.parametrize(
    "table, message",
    [
        ({"key": "Pasue"}, "no key is called 'Pasue'; did you mean 'Pause'"),
        ({"key": "ctl+d"}, "'ctl' in 'ctl+d' is not one of ctrl, alt, shift, super"),
        ({"key": ""}, "no key is called ''"),
        ({"key": "mouse1"}, "no key is called 'mouse1'"),
        ({"key": "Escape"}, "key and cancel are both on Escape"),
        ({"cancel": "Control_R"}, "cancel cannot be a modifier"),
    ],
)
def test_a_bad_key_is_a_config_error(table, message):
    with pytest.raises(ConfigError) as error:
        Settings({"hotkey": table}).read(Config)
    assert f"config.toml: hotkey: {message}" in str(error.value)
