"""One module per command. Each imports its heavy parts when it runs, so `--help` is quick."""
