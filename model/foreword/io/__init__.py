"""File input and output: directory traversal, decoding, archive and record readers, and atomic writes."""
