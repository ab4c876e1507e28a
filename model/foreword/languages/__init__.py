"""Language identification, and the word stores and lists of languages that need no training. See docs/languages.md."""
