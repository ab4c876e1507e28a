"""Evaluation, sweeps and the corpus report."""
