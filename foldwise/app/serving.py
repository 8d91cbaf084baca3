"""Listening."""

import os
import socket

import uvicorn
from starlette.applications import Starlette

from foldwise.schema.errors import ConfigurationError

_CONNECTIONS = 200


def listen(host: str, port: int) -> socket.socket:
    """Bound before the server starts, so that a port in use is one clear line and port 0 has a known number."""
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "unknown host"
        raise ConfigurationError(
            f"cannot listen on {host}, port {port} ({cause}): try another --port or --host"
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def server_for(app: Starlette) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_level="warning", ws="none", limit_concurrency=_CONNECTIONS, timeout_graceful_shutdown=2
    )
    return uvicorn.Server(config)
