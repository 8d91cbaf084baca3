"""The first stage: a picture's ink, figures, labels and text."""
