"""Spelling: what a typed word may be a misspelling of. docs/spelling.md describes the model."""
