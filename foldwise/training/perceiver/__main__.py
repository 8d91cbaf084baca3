"""The command."""

import argparse
import json
import logging
import sys
from pathlib import Path

from foldwise.schema.errors import FoldwiseError


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m foldwise.training.perceiver", description="Train the learned perceiver of stepped solids."
    )
    parser.add_argument("recipe", type=Path, help="a YAML file, such as recipes/perceiver/cpu.yaml")
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    options = parser.parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO)
    try:
        from foldwise.training.perceiver.recipe import Recipe
        from foldwise.training.perceiver.trainer import train
        from foldwise.training.recipe_file import load_recipe

        print(json.dumps(train(load_recipe(Recipe, options.recipe), options.output), indent=2))
    except FoldwiseError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
