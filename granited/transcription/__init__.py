"""Whole files to text and subtitles."""
