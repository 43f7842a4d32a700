"""Who may use the workbench: accounts, tokens and the local person."""
