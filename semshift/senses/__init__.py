"""Finding a word's senses among its usages, and describing them."""
