"""Pure helpers for the roles: geometry, vision, drawing and retrieval. No LangGraph here."""
