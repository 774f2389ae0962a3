"""X11: the focus, key events through XTEST, and the selections."""
