import contextlib
import logging
import os
import resource
import sys
import threading
from collections.abc import Iterator

import click

from granited.cli.terminal import print_error
from granited.client import Client
from granited.errors import ConfigError, GranitedError, MicrophoneError, RefusedError


@click.command()
@click.option("--show", is_flag=True, help="Show the live text. Needs a microphone.")
def serve(show: bool) -> None:
    """Run the daemon in the foreground.

    The exit status is 3 if another daemon is running, 4 if --show finds no microphone, and 78 if
    the config is bad.
    """
    import asyncio

    from granited.config import load_config
    from granited.service.listener import AlreadyRunningError, listening_socket
    from granited.service.logs import start_logging

    # numpy would start a thread for each core, and the daemon does no algebra.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # A core dump would put the pre-roll and the last dictation on disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    start_logging()
    # The live view shows error events itself.
    logging.getLogger("granited.service.publisher").disabled = show
    try:
        config = load_config()
        with contextlib.ExitStack() as view, listening_socket() as listener:
            from granited.service.launch import launch

            if show:
                view.enter_context(_live_view())
            asyncio.run(launch(config, listener, attended=show))
    except GranitedError as error:
        print_error(error)
        statuses = {AlreadyRunningError: 3, MicrophoneError: 4, ConfigError: 78}
        sys.exit(statuses.get(type(error), 1))


@contextlib.contextmanager
def _live_view() -> Iterator[None]:
    """An ordinary client, so that a stopped terminal cannot hold up the daemon."""

    def watch() -> None:
        from granited.cli.watch import show

        with contextlib.suppress(RefusedError):
            show(Client().watch())

    viewer = threading.Thread(target=watch, daemon=True)
    viewer.start()
    try:
        yield
    finally:
        viewer.join(1)
