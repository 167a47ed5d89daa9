"""What all compiled code needs from its host: memory, a heap, a C library and source lines."""
