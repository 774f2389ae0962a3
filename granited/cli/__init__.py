"""The `granited` command. What a key press runs is sent from here, without importing click."""

import os
import sys

from granited.cli.terminal import print_error, print_text
from granited.client import Client
from granited.errors import GranitedError


def main() -> None:
    try:
        match sys.argv[1:]:
            case ["start" | "stop" | "toggle" | "cancel" | "press" | "release" as command]:
                send(command)
            case ["start" | "toggle" | "press" as command, "--profile", profile]:
                send(command, profile=profile)
            case _:
                from granited.cli.app import app

                app(prog_name="granited")
    except GranitedError as error:
        print_error(error)
        sys.exit(1)
    except OSError as error:
        print_error(f"{error.filename or 'cannot go on'}: {error.strerror or error}")
        os._exit(1)  # Python would try to flush the output again, and complain at length.
    except KeyboardInterrupt:
        sys.exit(130)


def send(command: str, **fields: object) -> None:
    """Send a request, and print the text of its reply if there is any."""
    if text := Client().request(command, **fields).get("text"):
        print_text(text)
