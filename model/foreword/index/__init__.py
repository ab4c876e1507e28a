"""In-memory indexes of words: the lexicon, counts, prefix search and near-duplicate detection."""
