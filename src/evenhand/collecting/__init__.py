"""Gathers articles from feeds, pages, news services and their saved exports."""
