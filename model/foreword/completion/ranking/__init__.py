"""From a shortlist to the probability of each of its words."""
