"""Word vectors, and the similarity of words."""
