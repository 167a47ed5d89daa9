"""Traces as source code: short listings to read, and a C program that checks itself."""
