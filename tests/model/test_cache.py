"""Fetching and building, with a small random model. The hub is a local server in its place."""

import hashlib
import http.server
import resource
import shutil
import threading

import pytest
from filelock import FileLock

from granited.model.cache import prepare
from granited.model.sample import SAMPLE_FILE
from granited.model.settings import ModelSettings
from tests.support.checkpoints import SMALL_SHAPE, write_random_checkpoint
from tests.support.daemon import Daemon
from tests.support.session import GRANITED, wait_for


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory, model):
    folder = write_random_checkpoint(tmp_path_factory.mktemp("small"), SMALL_SHAPE)
    shutil.copy(prepare(ModelSettings()) / "tokenizer.json", folder)
    return folder


@pytest.fixture
def hub(session, checkpoint):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.path)
            file = checkpoint / self.path.rpartition("/")[2]
            body = file.read_bytes() if "/small/" in self.path and file.is_file() else b""
            self.send_response(200 if body else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            body = self.do_HEAD()
            if self.path.endswith(".safetensors"):
                server.flowing.wait()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.flowing = [], threading.Event()
    server.flowing.set()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    session.env |= {
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "HF_HOME": str(session.home / "hub"),
        "XDG_CACHE_HOME": str(session.home / "cache"),
    }
    session.configure('[model]\nid = "tests/small"\ndevice = "cpu"\nlanguage_model = ""')
    yield server
    server.shutdown()
    server.server_close()


def transcribe(session, **options):
    return session.granited("transcribe", SAMPLE_FILE, **options)


def cut_short(file):
    file.write_bytes(file.read_bytes()[:1000])


def test_the_hub_is_asked_only_the_first_time(session, hub):
    first = transcribe(session, check=True)
    assert "downloading" in first.stderr and "building" in first.stderr
    hub.requests.clear()
    shutil.rmtree(session.home / "hub")
    second = transcribe(session, check=True)
    assert (second.stdout, second.stderr, hub.requests) == (first.stdout, "", [])


@pytest.mark.parametrize("damaged", ["graph.onnx", "graph.weights", "tokenizer.json"])
def test_a_truncated_graph_is_built_again_with_no_download(session, hub, damaged):
    expected = transcribe(session, check=True).stdout
    hub.requests.clear()
    cut_short(next((session.home / "cache").rglob(damaged)))
    assert (transcribe(session, check=True).stdout, hub.requests) == (expected, [])


def test_a_truncated_download_is_fetched_again(session, hub):
    expected = transcribe(session, check=True).stdout
    shutil.rmtree(session.home / "cache")
    cut_short(next((session.home / "hub").rglob("model.safetensors")))
    assert transcribe(session, check=True).stdout == expected


def test_a_download_that_was_stopped_leaves_nothing_behind_once_it_is_done(session, hub):
    hub.flowing.clear()
    daemon = Daemon(session, ready=False)
    wait_for(lambda: sum(path.endswith(".safetensors") for path in hub.requests) == 2)
    [partial] = wait_for(lambda: list((session.home / "hub").rglob("*.incomplete")))
    daemon.end()
    assert partial.exists()
    anothers = partial.with_name("other.1234.incomplete")
    anothers.touch()
    hub.flowing.set()
    transcribe(session, check=True)
    assert list(partial.parent.glob("*.incomplete")) == [anothers]


def last_line(result):
    assert result.returncode and "Traceback" not in result.stderr
    return result.stderr.splitlines()[-1]


def test_no_network_on_first_use(session, hub):
    hub.shutdown()
    hub.server_close()
    assert "needs a network connection" in last_line(transcribe(session))


@pytest.mark.parametrize(
    ("id", "cause"),
    [("tests/absent", "check its name"), ("my/models/x", "is neither"), ("~typo/x", "is missing")],
)
def test_a_wrong_id(session, hub, id, cause):
    session.configure(f'[model]\nid = "{id}"')
    assert cause in last_line(transcribe(session))


def test_a_full_disk_leaves_nothing_half_built(session, hub, checkpoint):
    """A limit on file size stands in for the full disk."""
    session.configure(f'[model]\nid = "{checkpoint}"\ndevice = "cpu"')
    full = transcribe(
        session, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99_999,) * 2)
    )
    assert "cannot store the model" in last_line(full)
    assert not list((session.home / "cache").rglob("graph.*"))
    transcribe(session, check=True)


def test_a_daemon_says_so_while_another_process_builds(session, hub):
    transcribe(session, check=True)
    graph = next((session.home / "cache").rglob("graph.onnx"))
    graph.unlink()
    with FileLock(graph.parents[1] / "lock"):
        daemon = Daemon(session, ready=False)
        wait_for(lambda: daemon.request("status")["detail"] == "in another process")
    daemon.wait_state("idle")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("tests/absent", "HTTP 404"), ("{}", "not describe a Pythia model")],
)
def test_dictation_goes_on_without_its_language_model(session, hub, checkpoint, name, cause):
    name = name.format(checkpoint)
    expected = session.granited("replay", check=True).stdout
    session.configure(f'[model]\nid = "tests/small"\ndevice = "cpu"\nlanguage_model = "{name}"')
    result = session.granited("replay", check=True)
    assert result.stdout == expected
    assert "model.language_model" in result.stderr and cause in result.stderr


def test_a_model_in_a_folder_brings_no_download_with_it(session, hub, checkpoint):
    session.configure(f'[model]\nid = "{checkpoint}"\ndevice = "cpu"')
    session.granited("replay", check=True)
    assert hub.requests == []


def test_a_folder_that_is_no_model(session):
    session.configure(f'[model]\nid = "{session.home}"')
    assert "config.json is missing" in last_line(transcribe(session))


def test_a_model_that_writes_no_punctuation_gets_a_warning(session, hub):
    assert "writes no punctuation" in Daemon(session).log


def test_a_warm_start_attempts_no_connection(session, model):
    trace = session.root / "trace"
    tracing = "strace", "-f", "--seccomp-bpf", "-e", "trace=socket,connect", "-o", trace
    result = session.run(*tracing, GRANITED, "replay", env={"ORT_DISABLE_TELEMETRY": "0"})
    assert "your words appear" in result.stdout
    assert "exited with 0" in trace.read_text() and "AF_INET" not in trace.read_text()
