"""Assets to pixels and sound. Everything here draws through the public jl calls."""
