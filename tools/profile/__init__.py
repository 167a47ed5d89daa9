"""What each frame of a source costs on the slow machines."""
