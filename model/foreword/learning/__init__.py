"""Learning from the user: tracking what was typed, extracting what may be kept, and recording it."""
