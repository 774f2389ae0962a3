"""The daemon: one state machine, and the interfaces that drive it."""
