"""Traces: lists of jl calls, which every source becomes and every check replays."""
