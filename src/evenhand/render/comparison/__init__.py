"""Views of a comparison: text, tables, charts and a page."""
