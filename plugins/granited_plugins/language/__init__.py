"""What the built-in processors share: each language's words, and ways to match them in a stream."""
