"""The environment variables of a command: the user's `.env` file, and libraries' telemetry turned off."""

import io
import os
from pathlib import Path

from foldwise.schema.errors import ConfigurationError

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

    try:
        raw = path.read_bytes()
        # Windows editors and shells write a byte order mark, or UTF-16.
        text = raw.decode("utf-16" if raw.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", errors="replace")
        load_dotenv(stream=io.StringIO(text, newline=None))
    except (OSError, ValueError) as error:
        raise ConfigurationError(f".env cannot be read: {error}") from error
