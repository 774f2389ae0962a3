"""NVIDIA cards, through the runtime's CUDA provider."""

import ctypes
import os
import sys
from pathlib import Path

import onnxruntime

from granited.model.architecture import read_architecture
from granited.model.cache import GRAPH
from granited.model.encoder import Encoder
from granited.model.gpu.device import UnavailableError, versions
from granited.model.gpu.encoder import GpuEncoder, Session, session_options
from granited.model.settings import Precision

_PROVIDER = "CUDAExecutionProvider"
_DRIVER = Path("/proc/driver/nvidia")
_WSL_DRIVER = Path("/usr/lib/wsl/lib/libcuda.so.1")
_OPTIONS = {
    "enable_cuda_graph": "1",
    # TF32 keeps 10 bits, and the front end's spectrum spans 80 dB.
    "use_tf32": "0",
    # Of the attention kernels that take a bias, this one needs no compiling at run time.
    "sdpa_kernel": "2",
    "arena_extend_strategy": "kSameAsRequested",
}


def _libraries() -> list[str]:
    """In the order of loading. Those of the `cuda` extra are not on the linker's path."""
    major = getattr(onnxruntime, "cuda_version", "").partition(".")[0]
    names = [f"lib{name}.so.{major}" for name in ("cudart", "cublasLt", "cublas")]
    return [
        next(
            (str(file) for site in sys.path for file in Path(site).glob(f"nvidia/*/lib/{name}")),
            name,
        )
        for name in [*names, "libcurand.so.10", "libcudnn.so.9"]
    ]


def _link(*libraries: str) -> None:
    try:
        for library in libraries:
            ctypes.CDLL(library)
    except OSError:
        raise UnavailableError(
            f"{Path(library).name} is missing; install granited with its cuda extra"
        ) from None


class Cuda:
    precision: Precision = "float16"

    def fingerprint(self) -> str:
        if not (_DRIVER / "version").exists() and not _WSL_DRIVER.exists():
            raise UnavailableError("no NVIDIA driver")
        if _PROVIDER not in onnxruntime.get_available_providers():
            raise UnavailableError("this build of onnxruntime has no CUDA")
        libraries = _libraries()
        _link(libraries[0])
        facts = [*_DRIVER.glob("version"), *sorted(_DRIVER.glob("gpus/*"))]
        return str(
            [fact.read_text() if fact.is_file() else fact.name for fact in facts]
            + [versions([_WSL_DRIVER, *map(Path, libraries)]), os.getenv("CUDA_VISIBLE_DEVICES")]
        )

    def card(self) -> str:
        _link(*_libraries())
        driver = ctypes.CDLL("libcuda.so.1")
        name, cause = ctypes.create_string_buffer(256), ctypes.c_char_p()
        if status := driver.cuInit(0) or driver.cuDeviceGetName(name, len(name), 0):
            driver.cuGetErrorString(status, ctypes.byref(cause))
            raise UnavailableError(f"the driver says: {(cause.value or b'error').decode()}")
        version = ctypes.c_int()
        driver.cuDriverGetVersion(ctypes.byref(version))
        if version.value // 1000 < int(onnxruntime.cuda_version.partition(".")[0]):
            raise UnavailableError(f"the driver is too old for CUDA {onnxruntime.cuda_version}")
        return name.value.decode()

    def load(self, folder: Path) -> Encoder:
        _link(*_libraries())
        runtime = onnxruntime.InferenceSession(
            folder / GRAPH, session_options(), [(_PROVIDER, _OPTIONS)], enable_fallback=False
        )
        # If the provider's own library fails to load, the runtime only logs it and uses the CPU.
        if _PROVIDER not in runtime.get_providers():
            raise UnavailableError("onnxruntime cannot load its CUDA provider")
        return GpuEncoder(Session(runtime, "cuda", batch_frames=4096), read_architecture(folder))
