"""The site that `evenhand serve` runs: pages, accounts, background jobs and the HTTP API."""
