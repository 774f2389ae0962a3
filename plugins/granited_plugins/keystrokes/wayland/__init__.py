"""Wayland: the input method, virtual keyboard, clipboard and focus of wlroots."""
