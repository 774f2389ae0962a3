"""The path from recognised words to the text that is typed."""
