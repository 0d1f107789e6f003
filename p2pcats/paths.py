"""Where the data folder is. The bot kit needs this too, and cannot import the application."""

import os
from pathlib import Path

PLUGINS = "plugins"


def data_folder() -> Path:
    if chosen := os.environ.get("P2PCATS_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("p2pcats", appauthor=False)
