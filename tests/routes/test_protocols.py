"""The newer protocols, which the sway of the tests lacks, against their generated bindings."""

import pytest
from granited_plugins.keystrokes.wayland import protocols
from pywayland.protocol.ext_data_control_v1 import ExtDataControlManagerV1
from pywayland.protocol.ext_idle_notify_v1 import ExtIdleNotifierV1
from pywayland.scanner.argument import ArgumentType


def assert_same_on_the_wire(ours, specified):
    assert (ours.name, len(ours.events)) == (specified.name, len(specified.events))
    requests = zip(ours.requests, specified.requests, strict=False)
    for our, their in (*requests, *zip(ours.events, specified.events, strict=True)):
        assert (our.name == "destroy") == (their.name == "destroy")
        for mine, wanted in zip(our.arguments, their.arguments, strict=True):
            assert mine.signature == wanted.signature
            if mine.argument_type is ArgumentType.NewId:
                assert_same_on_the_wire(mine.interface, wanted.interface)


@pytest.mark.parametrize(
    ("ours", "specified"),
    [(protocols.DATA_CONTROL, ExtDataControlManagerV1), (protocols.IDLE, ExtIdleNotifierV1)],
)
def test_a_declared_protocol_agrees_with_its_specification(ours, specified):
    assert_same_on_the_wire(ours, specified)
