"""Runs a user's Python program in a process of its own, and collects its calls."""
