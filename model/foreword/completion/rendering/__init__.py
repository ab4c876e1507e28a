"""From ranked candidates to the list and to ghost text."""
