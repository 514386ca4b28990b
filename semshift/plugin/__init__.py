"""What a plugin can offer, and the registry that finds it."""
