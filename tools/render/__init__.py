"""The file formats that `joey render` writes."""
