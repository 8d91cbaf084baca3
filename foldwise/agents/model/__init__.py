"""The roles as a chat model implements them, and the client layer beneath. No provider is imported until a call."""
