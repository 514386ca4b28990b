"""From files to tagged rows in the store."""
