"""Sound in: the microphone, and files."""
