"""Any card with a Vulkan driver, through the runtime's WebGPU provider."""

import ctypes
import os
import platform
import struct
from importlib.util import find_spec
from pathlib import Path

import onnxruntime
import platformdirs

from granited.errors import ModelError
from granited.model.architecture import read_architecture
from granited.model.cache import GRAPH
from granited.model.encoder import Encoder
from granited.model.gpu.device import UnavailableError, versions
from granited.model.gpu.encoder import GpuEncoder, Session, session_options
from granited.model.inputs import SHAPE_NODES
from granited.model.settings import Precision

_DEVICES = Path("/dev")
_OPTIONS = {
    "enableGraphCapture": "1",
    "enableMatmulFp32Accumulation": "1",
    "forceCpuNodeNames": "\n".join(SHAPE_NODES.values()),
    "powerPreference": "high-performance",
}
# Each VkPhysicalDeviceType, as the provider ranks them: discrete, integrated, virtual.
_HARDWARE = (2, 1, 3)
# The start of VkPhysicalDeviceProperties: versions and ids, the type, and the name.
_PROPERTIES = struct.Struct("16xi256s")


def _adapters() -> list[tuple[int, str]]:
    try:
        vulkan = ctypes.CDLL("libvulkan.so.1")
    except OSError:
        raise UnavailableError("libvulkan.so.1 is missing; install libvulkan1") from None
    # A VkInstanceCreateInfo that has its type, and asks for nothing.
    request, instance = (ctypes.c_uint64 * 8)(1), ctypes.c_void_p()
    if vulkan.vkCreateInstance(request, None, ctypes.byref(instance)):
        return []
    count, handles = ctypes.c_uint32(16), (ctypes.c_void_p * 16)()
    if vulkan.vkEnumeratePhysicalDevices(instance, ctypes.byref(count), handles) < 0:
        count.value = 0
    adapters = []
    for handle in handles[: count.value]:
        properties = ctypes.create_string_buffer(4096)
        vulkan.vkGetPhysicalDeviceProperties(ctypes.c_void_p(handle), properties)
        kind, name = _PROPERTIES.unpack_from(properties)
        adapters.append((kind, name.partition(b"\0")[0].decode()))
    vulkan.vkDestroyInstance(instance, None)
    return adapters


class Vulkan:
    precision: Precision = "spread16"

    def fingerprint(self) -> str:
        nodes = [*_DEVICES.glob("dri/renderD*"), *_DEVICES.glob("nvidia[0-9]*")]
        if not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
            raise UnavailableError("no access to the GPU" if nodes else "no GPU")
        if not (plugin := find_spec("onnxruntime_ep_webgpu")):
            raise UnavailableError("onnxruntime-ep-webgpu is not installed")
        folders = ["/etc", *platformdirs.site_data_dir(multipath=True).split(os.pathsep)]
        drivers = [file for folder in folders for file in Path(folder).glob("vulkan/icd.d/*")]
        cards = sorted(map(Path.read_text, Path("/sys/class/drm").glob("renderD*/device/device")))
        chosen = sorted(pair for pair in os.environ.items() if pair[0].startswith("VK_"))
        files = versions([*drivers, Path(str(plugin.origin))])
        return str([platform.release(), cards, chosen, files])

    def card(self) -> str:
        adapters = _adapters()
        for name in (name for wanted in _HARDWARE for kind, name in adapters if kind == wanted):
            return name
        raise ModelError("only a software driver" if adapters else "no driver for this GPU")

    def load(self, folder: Path) -> Encoder:
        import onnxruntime_ep_webgpu as plugin

        # The runtime looks for a GPU in /sys, where containers have none. `card` knows better.
        os.environ["ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER"] = "1"
        options = session_options()
        onnxruntime.register_execution_provider_library("webgpu", plugin.get_library_path())
        offered = [
            each for each in onnxruntime.get_ep_devices() if each.ep_name == plugin.get_ep_name()
        ]
        options.add_provider_for_devices(offered[:1], _OPTIONS)
        runtime = onnxruntime.InferenceSession(folder / GRAPH, options, enable_fallback=False)
        # Smaller batches than CUDA's: a small GPU is drawing the desktop too.
        return GpuEncoder(Session(runtime, "webgpu", batch_frames=1024), read_architecture(folder))
