"""Training the learned perceiver of stepped solids: `python -m foldwise.training.perceiver RECIPE --output DIR`."""
