"""What can be judged: a simulated port, or a port from outside."""
