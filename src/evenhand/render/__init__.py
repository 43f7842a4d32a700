"""Views of results for terminals, spreadsheets and browsers."""
