"""From a context to suggestions, with no side effects: candidates, ranking and rendering."""
