"""Start the worker first: the rest of the daemon is imported while the model loads."""

import asyncio
import socket
from importlib import import_module

from granited.config import Config
from granited.service.logs import log_loop_fault
from granited.service.model import Model
from granited.service.publisher import Publisher
from granited.service.systemd import Systemd


async def launch(config: Config, listener: socket.socket, *, attended: bool) -> None:
    asyncio.get_running_loop().set_exception_handler(log_loop_fault)
    events, systemd = Publisher(), Systemd()
    model = Model(config.model, events.report)
    async with model.head_start():
        await asyncio.to_thread(import_module, "granited.service.server")
    from granited.service.server import serve

    await serve(config, model, events, systemd, listener, attended=attended)
