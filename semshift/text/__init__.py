"""Sentences, tokens, spelling and tagging."""
