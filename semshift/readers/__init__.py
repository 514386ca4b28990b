"""From a file to documents."""
