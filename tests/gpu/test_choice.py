"""Which provider is taken, and what is remembered. A small random model keeps the trials short."""

import os

import pytest

from granited import paths
from granited.model.cache import is_built
from granited.model.gpu import cuda, trial, vulkan
from granited.model.gpu.verdict import Memory
from granited.model.loading import load_model
from granited.model.settings import ModelSettings


@pytest.fixture
def settings(small_checkpoint):
    return ModelSettings(id=str(small_checkpoint))


def test_a_good_gpu_is_tried_once_until_its_driver_changes(gpus, settings, monkeypatch):
    def trials():
        return len([process for process in gpus.loads("cuda") if process != os.getpid()])

    gpus.plug(cuda="works", vulkan="works")
    assert [load_model(settings).provider for _ in range(2)] == ["cuda", "cuda"]
    assert trials() == 1
    monkeypatch.setenv("STAND_IN_DRIVER", "2")
    assert load_model(settings).provider == "cuda"
    assert trials() == 2
    assert not gpus.loads("vulkan")


def test_a_slow_gpu_is_taken_only_by_name_and_then_steps_less_often(gpus, settings):
    gpus.plug(vulkan="is slow")
    assert load_model(settings).reason == "cuda: no driver; vulkan: Stand-in is slower than the CPU"
    assert not is_built(settings, "spread16")
    model = load_model(ModelSettings(id=settings.id, device="vulkan"))
    assert model.provider == "vulkan"
    assert model.encoder.pace.interval * 0.08 >= 2 * 0.5


@pytest.mark.parametrize(
    ("fault", "why", "trials"),
    [
        ("mishears", "it transcribes the sample wrongly", 1),
        ("aborts", "its trial ended with SIGABRT", 1),
        ("runs out of memory", "out of memory", 2),
    ],
)
def test_a_fault_is_remembered_unless_it_may_pass(gpus, settings, fault, why, trials):
    gpus.plug(cuda=fault)
    for _ in range(2):
        assert load_model(settings).reason == f"cuda: {why}; vulkan: no driver"
    assert len(gpus.loads("cuda")) == trials


def test_a_trial_that_hangs_is_ended(gpus, settings, monkeypatch):
    monkeypatch.setattr(trial, "PATIENCE_SECONDS", 2)
    gpus.plug(cuda="hangs")
    assert load_model(settings).reason.startswith("cuda: its trial hung")


def test_a_gpu_that_starts_to_abort_at_load_does_so_only_once(gpus, session):
    gpus.plug(cuda="aborts")
    gpus.trust("cuda")
    session.granited("transcribe", os.devnull)
    assert load_model(ModelSettings()).reason.startswith("cuda: its trial ended with SIGABRT")


def test_a_damaged_verdict_is_no_verdict(gpus):
    paths.state_dir().mkdir(parents=True)
    (paths.state_dir() / "verdict-cuda.json").write_text('["cut sh')
    assert Memory("cuda").recall() is None


@pytest.fixture
def bare_machine(session, monkeypatch):
    session.env["XDG_CACHE_HOME"] = str(session.root / "cache")
    session.enter_here(monkeypatch)
    for module, name in (cuda, "_DRIVER"), (cuda, "_WSL_DRIVER"), (vulkan, "_DEVICES"):
        monkeypatch.setattr(module, name, session.root / name)
    return session


def test_a_machine_with_no_gpu_holds_no_trial_and_builds_one_graph(
    settings, bare_machine, monkeypatch
):
    monkeypatch.setattr(trial, "try_out", pytest.fail)
    assert load_model(settings).reason == "cuda: no NVIDIA driver; vulkan: no GPU"
    assert len(list(paths.cache_dir().rglob("*.onnx"))) == 1


def test_a_driver_without_the_cuda_extra_says_what_to_install(settings, bare_machine, monkeypatch):
    cuda._WSL_DRIVER.touch()
    monkeypatch.setattr(cuda.onnxruntime, "get_available_providers", lambda: [cuda._PROVIDER])
    monkeypatch.setattr(cuda.onnxruntime, "cuda_version", "99.0", raising=False)
    assert "libcudart.so.99 is missing; install granited with its cuda extra" in (
        load_model(settings).reason
    )


def test_a_software_vulkan_driver_is_no_gpu(settings, bare_machine, monkeypatch):
    drivers = sorted(vulkan.Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    if not drivers or not vulkan.find_spec("onnxruntime_ep_webgpu"):
        pytest.skip("needs Mesa's software Vulkan driver")
    monkeypatch.setenv("VK_DRIVER_FILES", str(drivers[0]))
    (vulkan._DEVICES / "dri").mkdir(parents=True)
    (vulkan._DEVICES / "dri/renderD128").touch()
    assert load_model(settings).reason.endswith("vulkan: only a software driver")
    assert not is_built(settings, "spread16")
