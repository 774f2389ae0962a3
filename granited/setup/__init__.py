"""Installing granited into the user's session."""
