"""The `foldwise` command. Each subcommand imports what it needs only when it runs."""

import io
import os
import sys
from typing import Annotated

import typer

from foldwise.cli import app, evaluate, generate, solve
from foldwise.schema.errors import ConfigurationError, FoldwiseError

__all__ = ["cli", "main"]

cli = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
cli.command("solve")(solve.command)
cli.command("generate")(generate.command)
cli.command("eval")(evaluate.command)
cli.command("app")(app.command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"foldwise {version('foldwise')}")
        raise typer.Exit


@cli.callback()
def _start(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Answer spatial picture puzzles, such as which cube a net folds into, and show why."""
    _load_env_file()
    for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
        os.environ.setdefault(name, "1")


def _load_env_file() -> None:
    """Settings from `.env` in the working folder. Those already in the environment win."""
    from pathlib import Path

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


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="foldwise")
    except FoldwiseError as error:
        typer.echo(f"foldwise: {' '.join(str(error).splitlines())}", err=True)
        sys.exit(2)
