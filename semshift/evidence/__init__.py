"""What lies behind a score: senses, sentences, grammar and dates."""
