import re
from pathlib import Path

import pytest

from granited.model.cache import prepare
from granited.model.settings import ModelSettings
from tests.setup.container import can_boot, run_in_container
from tests.support.session import GRANITED
from tests.support.speech import spoken_file, words

SENTENCE = "Please bring the blue folder to the meeting."


@pytest.mark.skipif(not can_boot(), reason="needs root and systemd-nspawn")
def test_the_installed_units_dictate_under_a_real_user_manager(session):
    prepare(ModelSettings())
    files = {
        "granited-path": GRANITED,
        "speech.wav": spoken_file(SENTENCE).read_bytes(),
        "etc/systemd/user/desktop.target": "[Unit]\nBindsTo=graphical-session.target\n",
    }
    script = Path(__file__).with_name("under_systemd.sh").read_text()
    output, console = run_in_container(session, script, files)
    if output is None and re.search("not permitted|Permission denied|Read-only", console):
        pytest.skip(f"containers cannot be started here: {console}")
    assert output, console
    print(output)

    facts = dict(re.findall(r"^(\w+)=(.*)$", output, re.MULTILINE))
    assert words(facts.pop("dictated", "")) == words(SENTENCE)
    assert "ready on cpu" in facts.pop("status_text")
    assert facts == {
        "after_setup": "active enabled",
        "socket_mode": "600",
        "doctor": "ok    units         installed and enabled",
        "bad_reload": "refused",
        "survives_reloads": "yes",
        "after_crash": "active",
        "after_hang": "Watchdog timeout",
        "stop_result": "success",
        "by_socket": "idle",
        "by_dbus": "active",
        "with_desktop": "active",
        "without_desktop": "inactive",
        "after_remove": "not-found",
        "left": "",
    }
