"""The store's tables. Users query the views in db/views.sql, which are the stable interface."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Integer, LargeBinary, MetaData, SmallInteger, String, Table

# No keys anywhere: they make bulk inserts 8 to 27 times slower, and block later migrations.
metadata = MetaData()

periods = Table(
    "periods",
    metadata,
    Column("name", String, nullable=False),
    Column("place", Integer, nullable=False),
    Column("first_year", SmallInteger),
    Column("last_year", SmallInteger),
)

documents = Table(
    "documents",
    metadata,
    Column("id", Integer, nullable=False),
    Column("digest", String, nullable=False),  # Of the text alone: see text/digests.py.
    Column("period", String),  # Follows from the next three; null if no period takes it.
    Column("first_year", SmallInteger),
    Column("last_year", SmallInteger),
    Column("label", String),
    Column("year", SmallInteger),
    Column("author", String),
    Column("title", String),
    Column("genre", String),
    Column("source", String, nullable=False),
    Column("shuffled", Boolean, nullable=False),
    Column("demo", Boolean, nullable=False),
    Column("tagger", String),  # Null if the file brought its own tokens and tags.
    Column("sentences", Integer, nullable=False),
    Column("words", Integer, nullable=False),
    Column("twin", Integer),  # Numbers the documents that have one text, from 0.
    Column("checksum", String),  # Of the text exactly as it was last read.
    Column("path", String),  # The source in full, by which a later ingest knows it.
    Column("stated", String),  # Once a user has edited the metadata: the source's own, as JSON.
)

sentences = Table(
    "sentences",
    metadata,
    Column("id", Integer, nullable=False),
    Column("document_id", Integer, nullable=False),
    Column("digest", BigInteger, nullable=False),  # Finds duplicates without reading the text.
    Column("text", String, nullable=False),
    Column("analysis_ids", ARRAY(Integer), nullable=False),  # Every token, in order.
)

# Each distinct pairing of a form with a tag.
analyses = Table(
    "analyses",
    metadata,
    Column("id", Integer, nullable=False),
    Column("cluster", Integer, nullable=False),  # A hash of tagged_lemma.
    Column("form", String, nullable=False),
    Column("modern", String, nullable=False),
    Column("tagged_lemma", String, nullable=False),
    Column("tagged_pos", String, nullable=False),
    Column("lemma", String, nullable=False),  # As tagged, unless corrected.
    Column("pos", String, nullable=False),
    Column("feats", String, nullable=False),
    Column("gram_case", String),
    Column("gram_number", String),
)

# The next two are written in long runs sorted by cluster, so that DuckDB's zone maps find a lemma.
tokens = Table(
    "tokens",
    metadata,
    Column("cluster", Integer, nullable=False),
    Column("analysis_id", Integer, nullable=False),
    Column("document_id", Integer, nullable=False),
    Column("sentence_id", Integer, nullable=False),
    Column("position", SmallInteger, nullable=False),
    Column("start", Integer, nullable=False),  # In its document's characters, which no tagger moves.
)

counts = Table(
    "counts",
    metadata,
    Column("cluster", Integer, nullable=False),
    Column("analysis_id", Integer, nullable=False),
    Column("document_id", Integer, nullable=False),
    Column("count", Integer, nullable=False),
)

# Targets that a file pointed out. `first` and `last` count the sentence's characters other than spaces.
marks = Table(
    "marks",
    metadata,
    Column("document_id", Integer, nullable=False),
    Column("sentence_id", Integer, nullable=False),
    Column("position", SmallInteger, nullable=False),
    Column("first", Integer, nullable=False),
    Column("last", Integer, nullable=False),
    Column("lemma", String, nullable=False),
    Column("pos", String, nullable=False),
)

corrections = Table(
    "corrections",
    metadata,
    Column("form", String, nullable=False),
    Column("lemma", String, nullable=False),
    Column("pos", String),
    Column("instead_of", String),  # If set, only where the tagger chose this lemma.
)

# A few hashed passages of each document, by which a copy finds it: see text/passages.py.
sketches = Table(
    "sketches",
    metadata,
    Column("document_id", Integer, nullable=False),
    Column("passages", LargeBinary, nullable=False),
)
