"""The DuckDB store: its tables, the one writer, and the read-only Corpus."""
