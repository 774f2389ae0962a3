"""The daemon: one state machine, and the ways to reach it."""
