"""GPUs: finding them, trying them out, and running the float16 graph on them."""
