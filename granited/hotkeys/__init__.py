"""Ways to notice the dictation key."""
