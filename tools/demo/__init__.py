"""The source that runs when none is given. It is an ordinary program, and is never imported."""
