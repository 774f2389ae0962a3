"""Samples in, tentative and committed text out. Nothing here has threads, clocks or I/O."""
