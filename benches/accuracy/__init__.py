"""Grades ast-find against oracles: the parsers and type checkers of each language. See grade.py."""
