"""Finding plugins, and running them where they can hold up nobody."""
