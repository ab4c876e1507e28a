"""The sources of candidates, apart from the n-gram stores. No source imports another."""
