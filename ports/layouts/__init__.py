"""The three ways in which the machines store a 16-colour picture."""
