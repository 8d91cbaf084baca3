"""Train the checklist policy: python train_policy.py RECIPE.yaml --output DIR. See docs/training.md."""

import sys

from foldwise.training.command import main

if __name__ == "__main__":
    sys.exit(main())
