import sys

import pytest

PROGRAM = """
import asyncio, sys, threading
from granited.service.logs import log_loop_fault, start_logging

start_logging()
SPOKEN = sys.stdin.read()

def fail(*_):
    try:
        raise KeyError(SPOKEN)
    except KeyError as cause:
        raise ValueError(SPOKEN) from cause

async def fail_later():
    fail()

async def on_the_loop(schedule):
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(log_loop_fault)
    schedule(loop)
    await asyncio.sleep(0.01)
"""


@pytest.mark.parametrize(
    "fault",
    [
        "fail()",
        "threading.Thread(target=fail).start()",
        "asyncio.run(on_the_loop(lambda loop: loop.call_soon(fail, SPOKEN)))",
        "asyncio.run(on_the_loop(lambda loop: loop.create_task(fail_later())))",
    ],
)
def test_a_traceback_says_where_and_what_kind_but_quotes_no_text(session, fault):
    log = session.run(sys.executable, "-c", PROGRAM + fault, input="marmalade").stderr
    assert "in fail" in log
    assert "ValueError" in log
    assert "marmalade" not in log
