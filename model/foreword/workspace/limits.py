"""Limits on what the workspace indexes and offers. Keep them consistent with docs/workspace.md."""

MAX_FILE_COUNT = 10_000
MAX_TOTAL_SIZE = 16_000_000
# A larger file is probably a book or a data dump, and would outweigh the user's own text.
MAX_FILE_SIZE = 1_000_000
# A word that occurs in only one file may be a secret or a typo, so it is offered only after this many typed characters.
MIN_SINGLE_FILE_PREFIX_LENGTH = 2
