"""`Predictor` and `Draft`, which own all mutable state of a writing session."""
