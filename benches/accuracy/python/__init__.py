"""The oracles for Python."""
