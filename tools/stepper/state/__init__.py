"""What the stepper knows and where it stands, with no pygame."""
