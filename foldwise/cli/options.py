"""Options that several subcommands share. Each defaults to None, which leaves the choice to `Context`."""

from pathlib import Path
from typing import Annotated

import typer

Engine = Annotated[
    str | None,
    typer.Option("--engine", metavar="geometry|model|hybrid", help="Who does the stages."),
]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="PROVIDER:NAME", help="A chat model that reads pictures. Needs the models extra."),
]
Verifier = Annotated[
    str | None,
    typer.Option("--verifier", metavar="NAME", help="Who answers the checklist: geometry, model or a plug-in."),
]
Policy = Annotated[
    Path | None,
    typer.Option("--policy", metavar="DIR", help="A trained checklist policy."),
]
