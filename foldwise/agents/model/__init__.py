"""The roles as a chat model plays them, and the client layer beneath. No provider is imported until a call."""
