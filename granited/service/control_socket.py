"""The local socket: one JSON object a line, each way."""

import asyncio
import contextlib
import os
import select
import socket
import struct

import msgspec

from granited.errors import GranitedError, RefusedError
from granited.events import Event, StateChanged
from granited.service.daemon import Daemon
from granited.service.operations import OPERATIONS, perform
from granited.service.requests import parse_line

MAX_LINE_BYTES = 16 * 1024
MAX_UNREAD_BYTES = 1024 * 1024
MAX_CLIENTS = 128
MAX_WATCHERS = 64
"""Fewer than the clients, so that forgotten watchers cannot lock out the hotkey."""
GOODBYE_SECONDS = 5
"""How long a client that is being dropped has to read why."""


class Connection:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.writer = writer
        self._socket = writer.get_extra_info("socket")

    @property
    def from_owner(self) -> bool:
        credentials = self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        _pid, uid, _gid = struct.unpack("iII", credentials)
        return uid in (os.getuid(), 0)

    @property
    def gone(self) -> bool:
        """An end of file does not tell: `echo ... | socat` closes only its own direction."""
        if self.writer.is_closing():
            return True
        poll = select.poll()
        poll.register(self._socket, select.POLLHUP)
        return bool(poll.poll(0))

    def send(self, message: object) -> None:
        if self.writer.transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            self.close(f"more than {MAX_UNREAD_BYTES} bytes were left unread")
        self._write(message)

    def close(self, refusal: str = "") -> None:
        if self.writer.is_closing():
            return
        if refusal:
            self._write({"ok": False, "error": refusal})
        self.writer.close()
        if self.writer.transport.get_write_buffer_size():
            asyncio.get_running_loop().call_later(GOODBYE_SECONDS, self._drop_unread)

    def _drop_unread(self) -> None:
        if self.writer.transport.get_write_buffer_size():
            self.writer.transport.abort()

    def _write(self, message: object) -> None:
        if not self.writer.is_closing():
            self.writer.write(msgspec.json.encode(message) + b"\n")


class ControlSocket:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._clients: set[Connection] = set()
        self._watchers: set[Connection] = set()

    async def serve(self, listener: socket.socket) -> None:
        # Not start_unix_server, which would unlink a socket of systemd's.
        server = await asyncio.start_server(
            self._accept, sock=listener.dup(), limit=MAX_LINE_BYTES, backlog=socket.SOMAXCONN
        )
        try:
            with self._daemon.events.subscribed(self._publish):
                await asyncio.Future()
        finally:
            server.close()
            for client in self._clients:
                client.close()

    def _publish(self, event: Event) -> None:
        for watcher in self._watchers:
            watcher.send(event)

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        client = Connection(writer)
        if not client.from_owner:
            return client.close("this daemon belongs to another user")
        if len(self._clients) >= MAX_CLIENTS:
            return client.close(f"too many clients: the limit is {MAX_CLIENTS}")
        self._clients.add(client)
        try:
            with contextlib.suppress(ConnectionError, asyncio.CancelledError):
                await self._answer_lines(client, reader)
                if client in self._watchers and not client.gone:
                    await writer.wait_closed()
        finally:
            self._clients.discard(client)
            self._watchers.discard(client)
            client.close()

    async def _answer_lines(self, client: Connection, reader: asyncio.StreamReader) -> None:
        while not client.writer.is_closing():
            try:
                line = await reader.readline()
            except ValueError:
                return client.close(f"the request is too long: the limit is {MAX_LINE_BYTES} bytes")
            if not line:
                return None
            if line.strip():
                await self._answer(client, line)
            # Lines that are already buffered would not yield, and a flood would starve the audio.
            await asyncio.sleep(0)
        return None

    async def _answer(self, client: Connection, line: bytes) -> None:
        try:
            command, fields = parse_line(line, [*OPERATIONS, "watch"])
            if command == "watch":
                self._watch(client)
            else:
                client.send({"ok": True, **await perform(self._daemon, command, fields)})
        except GranitedError as error:
            client.send({"ok": False, "error": str(error)})

    def _watch(self, client: Connection) -> None:
        for watcher in [watcher for watcher in self._watchers if watcher.gone]:
            self._watchers.remove(watcher)
            watcher.close()
        if len(self._watchers) >= MAX_WATCHERS:
            raise RefusedError(f"too many watchers: the limit is {MAX_WATCHERS}")
        self._watchers.add(client)
        client.send({"ok": True, "state": self._daemon.machine.state})
        client.send(StateChanged(self._daemon.machine.state))
