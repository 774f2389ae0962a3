"""A Qt text field that prints its state. Arguments: TITLE view|password."""

import json
import sys

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

state = {"text": "", "preedit": "", "enters": 0, "focused": False}


def report(**changes):
    state.update(changes)
    print("STATE", json.dumps(state), flush=True)


class Field(QPlainTextEdit):
    def inputMethodEvent(self, event):  # noqa: N802
        super().inputMethodEvent(event)
        report(preedit=event.preeditString())

    def keyPressEvent(self, event):  # noqa: N802
        super().keyPressEvent(event)
        if event.key() == Qt.Key.Key_Return:
            report(enters=state["enters"] + 1)


application = QApplication(["qt-field"])
application.setDesktopFileName("qt-field")
if sys.argv[2] == "password":
    field = QLineEdit(windowTitle=sys.argv[1], echoMode=QLineEdit.EchoMode.Password)
    field.textChanged.connect(lambda text: report(text=text))
else:
    field = Field(windowTitle=sys.argv[1])
    field.textChanged.connect(lambda: report(text=field.toPlainText()))
application.focusChanged.connect(lambda *_: report(focused=field.hasFocus()))
field.show()
report()
application.exec()
