"""The environment variables of a command: the user's `.env` file, and libraries' telemetry turned off."""

import io
import os
from pathlib import Path

from foldwise.schema.errors import reworded

_NO_TELEMETRY = (
    "HF_HUB_DISABLE_TELEMETRY",
    "HF_HUB_DISABLE_UPDATE_CHECK",
    "ORT_DISABLE_TELEMETRY",
    "VLLM_NO_USAGE_STATS",
)


def turn_off_telemetry() -> None:
    """Unless the user has chosen. The libraries read these as they are imported."""
    for name in _NO_TELEMETRY:
        os.environ.setdefault(name, "1")


def load_env_file() -> None:
    """Settings from `.env` in the working folder. Those already in the environment win."""
    path = Path(".env")
    if not path.is_file():
        return
    from dotenv import load_dotenv

    from foldwise.tools.files import decoded

    with reworded((OSError, ValueError), ".env cannot be read: "):
        load_dotenv(stream=io.StringIO(decoded(path.read_bytes()), newline=None))
