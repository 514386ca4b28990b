"""From usages to a ranking: sampling, caching, measures and intervals."""
