"""Training the learned roles."""
