"""Counting and smoothing, as pure functions over shards and partitions."""
