"""Prose extraction and tokenization, shared by training, learning and completion."""
