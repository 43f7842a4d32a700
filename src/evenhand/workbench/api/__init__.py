"""The HTTP API under /api/v1/, and the LanguageTool API under /v2/."""
