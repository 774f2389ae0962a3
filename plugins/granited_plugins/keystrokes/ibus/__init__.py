"""An IBus engine that is switched to for the length of a dictation."""
