"""`joey export`: art at its own size, with its indices, for a game or a paint program."""
