"""A shell's line editor in small, for a terminal. It appends its state to the file it is given."""

import codecs
import json
import os
import re
import sys
import tty
from pathlib import Path

state = {"text": "", "preedit": "", "enters": 0, "focused": False}
tty.setraw(0)
os.write(1, b"\x1b[?2004h\x1b[?1004h")  # bracketed paste, and focus reports
decoder = codecs.getincrementaldecoder("utf-8")()
pasting = False
with Path(sys.argv[1]).open("a", buffering=1) as log:
    while True:
        print("STATE", json.dumps(state), file=log)
        if not (data := os.read(0, 65536)):
            break
        for key in re.findall(r"\x1b\[[\d;]*.|.", decoder.decode(data), re.DOTALL):
            if key in ("\x1b[200~", "\x1b[201~"):
                pasting = key == "\x1b[200~"
            elif key in ("\x1b[I", "\x1b[O"):
                state["focused"] = key == "\x1b[I"
            elif key in "\r\n" and not pasting:
                state["enters"] += 1
            elif key in "\x7f\b":
                state["text"] = state["text"][:-1]
            else:
                state["text"] += key.replace("\r", "\n")
