"""A small model of written English, which says which of two readings is the likelier text."""
