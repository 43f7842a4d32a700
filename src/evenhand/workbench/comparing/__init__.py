"""The page that compares how subjects are covered."""
