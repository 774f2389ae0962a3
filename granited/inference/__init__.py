"""The worker process that runs the model, and the daemon's hold on it."""
