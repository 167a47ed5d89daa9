"""JoeyLib's surface API, on simulated machines."""
