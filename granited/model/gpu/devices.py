"""The kinds of GPU, the best first."""

from granited.model.gpu.cuda import Cuda
from granited.model.gpu.device import Device
from granited.model.gpu.vulkan import Vulkan
from granited.model.settings import Provider

DEVICES: dict[Provider, Device] = {"cuda": Cuda(), "vulkan": Vulkan()}
