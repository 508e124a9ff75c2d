"""Renames random symbols in real projects, and checks the results with each language's compiler."""
