"""Generates rewrites from a seed and judges each result with the language's own parser or compiler."""
