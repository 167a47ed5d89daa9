"""The stepper's window."""
