import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from granited.errors import RefusedError
from granited.service.operations import OPERATIONS
from granited.service.requests import StartOptions, parse_line, parse_options

any_text = st.text(st.characters())
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner) | st.dictionaries(any_text, inner),
    max_leaves=5,
)
requests = st.fixed_dictionaries(
    {"cmd": st.sampled_from(list(OPERATIONS)) | values},
    optional=dict.fromkeys([*StartOptions.__struct_fields__, "other"], values),
).map(lambda request: json.dumps(request).encode())


@st.composite
def damaged(draw):
    line = draw(requests)
    at = draw(st.integers(0, len(line)))
    return line[:at] + draw(st.binary(max_size=3)) + line[at + draw(st.integers(0, 3)) :]


def parse(line):
    command, fields = parse_line(line, OPERATIONS)
    return command, parse_options(fields)


@settings(max_examples=1000, derandomize=True, database=None, deadline=None)
@given(st.binary() | requests | damaged())
def test_any_line_is_understood_or_gets_a_short_refusal(line):
    try:
        command, options = parse(line)
    except RefusedError as refusal:
        assert 0 < len(msgspec.json.encode(str(refusal))) < 2000
    else:
        sent = json.loads(line)
        assert command == sent.pop("cmd")
        assert options == StartOptions(**sent)


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        (b"start", "one JSON object a line"),
        (b'["start"]', "one JSON object a line"),
        (b'{"cmd": "\xff"}', "one JSON object a line"),
        (b'{"cmd": "\\ud800"}', "one JSON object a line"),
        pytest.param(b'{"a":' + b"[" * 16_000, "one JSON object a line", id="deep"),
        pytest.param(b'{"cmd":' + b"9" * 16_000 + b"}", "JSON object|names its", id="huge number"),
        (b"{}", "names its command"),
        (b'{"cmd": "tggle"}', "did you mean 'toggle'"),
        (b'{"cmd": "start", "output": false}', "`output`; the options are profile, outputs"),
        (b'{"cmd": "start", "outputs": "no"}', "Expected `bool`"),
    ],
)
def test_a_refusal_names_the_mistake(line, refusal):
    with pytest.raises(RefusedError, match=refusal):
        parse(line)


def test_options_are_read_from_a_line_that_ends_in_crlf():
    line = b' {"cmd": "start", "profile": "chat", "outputs": false}\r\n'
    assert parse(line) == ("start", StartOptions("chat", outputs=False))
