from semshift.cli import arguments as shared
from semshift.cli.arguments import Db, Output
from semshift.cli.output import Format, print_rows
from semshift.domain.subcorpus import Subcorpus


@shared.expanded()
def info(db: Db = None, format: Output = Format.table, *, subcorpus: Subcorpus) -> None:
    """Show what the store holds."""
    from semshift import Corpus

    with Corpus(db, subcorpus) as corpus:
        named = corpus.sql("SELECT DISTINCT author FROM period_documents WHERE author IS NOT NULL")
        authors_count = len({corpus.people[author] for (author,) in named})
        counted = corpus.stream(
            """
            SELECT count(*) AS documents, coalesce(sum(sentences), 0) AS sentences, coalesce(sum(words), 0) AS words,
                   min(year) AS first_year, max(year) AS last_year, ? AS authors,
                   string_agg(DISTINCT genre, ', ' ORDER BY genre) AS genres,
                   string_agg(DISTINCT tagger, ', ' ORDER BY tagger) AS tagged_by,
                   (SELECT count(*) FROM corrections) AS corrections
            FROM period_documents
        """,
            [authors_count],
        )
        counts = list(zip(counted.columns, next(counted.rows), strict=True))
        store = [
            ("store", str(corpus.path)),
            ("bytes", corpus.path.stat().st_size),
            ("fingerprint", corpus.fingerprint),
        ]
        rows = [*store, ("periods", ", ".join(corpus.periods)), *counts]
    shown = [(key, value if format is not Format.table or value is None else str(value)) for key, value in rows]
    print_rows(("key", "value"), shown, format)
