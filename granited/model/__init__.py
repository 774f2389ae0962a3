"""The speech model: fetching it, building its graph, running it and decoding its output."""
