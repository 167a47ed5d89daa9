"""Users' names and text, as they appear in messages."""
