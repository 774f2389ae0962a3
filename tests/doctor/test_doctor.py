import re

from granited import Status
from granited.config import Config
from granited.doctor import checks
from granited.doctor.report import describe
from granited.model.cache import prepare
from granited.model.settings import ModelSettings
from tests.support.daemon import Daemon
from tests.support.pipewire import PipeWire
from tests.support.session import wait_for
from tests.support.speech import spoken_file
from tests.support.x11 import X11

ROW = re.compile(r"^(ok|FAIL) +(\S+) +(.*)(?:\n +mend: (.*))?", re.MULTILINE)


def examine(session):
    result = session.granited("doctor")
    assert "Traceback" not in result.stderr, result.stderr
    assert str(session.home) not in result.stdout
    rows = {
        name: Status(detail, ok == "ok", mend)
        for ok, name, detail, mend in ROW.findall(result.stdout)
    }
    assert result.returncode == (0 if all(row.ok for row in rows.values()) else 1)
    return rows


def failures(rows):
    return {name: row.remedy for name, row in rows.items() if not row.ok}


def test_on_a_bare_machine_each_failure_comes_with_its_remedy(session):
    session.env["XDG_CACHE_HOME"] = str(session.home / ".cache")
    failed = failures(examine(session))
    assert failed.keys() >= {"units", "daemon", "model", "provider", "microphone", "hotkey"}
    assert "keystrokes" in failed
    assert all(failed.values())
    assert failed["model"] == failed["units"] == "granited setup"
    assert not (session.home / ".cache/granited/models").exists()


def test_a_named_gpu_that_fell_back_fails_with_the_reason(session):
    session.configure("model.device = 'cuda'")
    session.env["CUDA_VISIBLE_DEVICES"] = ""
    Daemon(session)
    session.configure("model.device = 'cuda'\nplugins.punctuator.styel = 'raw'")
    rows = examine(session)
    assert not rows["provider"].ok
    assert "cuda: " in rows["provider"].detail
    assert 'device = "auto"' in rows["provider"].remedy
    assert "did you mean 'style'" in rows["config"].detail


def test_a_model_that_the_daemon_gave_up_on_fails(session, monkeypatch):
    session.env["XDG_CACHE_HOME"] = str(session.home / ".cache")
    session.enter_here(monkeypatch)
    assert not checks._provider(Config(), {"provider": None, "phase": "unloaded"}).ok


def test_a_missing_language_model_is_named():
    prepare(ModelSettings())
    status = checks._model(Config(model=ModelSettings(language_model="tests/absent")), None)
    assert not status.ok and status.detail.startswith("tests/absent is missing")


def test_with_no_daemon_the_provider_is_tried_and_a_bad_config_is_named(session):
    prepare(ModelSettings())
    session.configure("[plugins.filelog]\nenabled = true\nkeep_dais = 1\n[model]\ndevice = 'cpu'")
    rows = examine(session)
    assert rows["provider"].ok
    assert rows["provider"].detail.startswith("cpu")
    assert rows["config"].detail.startswith("~/.config/granited/config.toml: unknown key")
    assert rows["config"].remedy.endswith(" ~/.config/granited/config.toml")


def test_a_working_desktop_passes_until_something_breaks(session):
    pipewire = PipeWire(session)
    X11(session)
    assert session.granited("setup").returncode == 0
    daemon = Daemon(session)
    wait_for(lambda: "F9" in daemon.request("status")["hotkey"])
    speech = spoken_file("Testing, one two three.")
    talking = session.spawn("sh", "-c", 'while paplay --device=mic_in "$0"; do :; done', speech)
    rows = examine(session)
    assert failures(rows) == {}
    assert -60 < float(re.search(r"(-?\d+) dB", rows["microphone"].detail)[1]) <= 0

    session.end(talking)
    pipewire.pactl("set-source-mute", "mic", "1")
    (session.config_dir / "plugins").mkdir()
    (session.config_dir / "plugins/broken.py").write_text("import no_such_module")
    daemon.request("reload")
    unit = session.home / ".config/systemd/user/granited.service"
    unit.write_text(unit.read_text().replace('ExecStart="', 'ExecStart="/gone'))
    failed = failures(examine(session))
    assert failed.keys() == {"microphone", "broken", "units"}
    session.run("sh", "-c", failed["microphone"], check=True)
    assert pipewire.pactl("get-source-mute", "mic") == "Mute: no"


def test_the_report_names_neither_the_user_nor_their_devices(monkeypatch):
    monkeypatch.setenv("HOME", "/home/sam")
    monkeypatch.setenv("USER", "sam")
    detail = (
        "/home/sam/a /home/samples /mnt/sam/b"
        " bluez_input.AC_80_0A_12_34_56.0, alsa_input.usb-Blue_Yeti_8F2K1-00.mono"
    )
    assert describe("x", Status(detail)).endswith(
        "~/a /home/samples /mnt/$USER/b bluez_input.….0, alsa_input.usb-…"
    )
