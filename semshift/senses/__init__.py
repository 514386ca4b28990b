"""A word's senses: found, named, given to every usage, and corrected by the user."""
