"""What every layer speaks of: words, usages, periods, authors, settings, errors."""
