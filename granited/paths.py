"""Where granited keeps things. Each call reads the environment anew."""

from pathlib import Path

import platformdirs


def config_dir() -> Path:
    return platformdirs.user_config_path("granited")


def config_file() -> Path:
    return config_dir() / "config.toml"


def vocabulary_file() -> Path:
    return config_dir() / "vocabulary.txt"


def cache_dir() -> Path:
    return platformdirs.user_cache_path("granited")


def state_dir() -> Path:
    return platformdirs.user_state_path("granited")
