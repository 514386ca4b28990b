"""Files as users have them, and the files that commands write."""
