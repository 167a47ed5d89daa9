"""The jl API as the judge knows it: one table, with a row for each call."""
