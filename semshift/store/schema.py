"""The store's tables. Users query the views in db/views.sql, which are the stable interface."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    Float,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    String,
    Table,
)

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

# The next three keep a word's last few versions, so that an edit can be undone. The greatest version is the present.
saved_words = Table(
    "saved_words",
    metadata,
    Column("word", String, nullable=False),  # Its key.
    Column("version", Integer, nullable=False),
    Column("action", String, nullable=False),  # What made this version.
    Column("lemma", String, nullable=False),
    Column("pos", String, nullable=False),
    Column("tags", ARRAY(String), nullable=False),  # Empty for a query.
    Column("method", String, nullable=False),  # The model, the dictionary and the seed, as JSON.
)

saved_senses = Table(
    "saved_senses",
    metadata,
    Column("word", String, nullable=False),
    Column("version", Integer, nullable=False),
    Column("id", Integer, nullable=False),
    Column("name", String, nullable=False),
    Column("gloss", String, nullable=False),
    Column("origin", String, nullable=False),
    Column("edited", Boolean, nullable=False),
    Column("clusters", ARRAY(Integer), nullable=False),
    Column("phrases", ARRAY(String), nullable=False),
)

saved_labels = Table(
    "saved_labels",
    metadata,
    Column("word", String, nullable=False),
    Column("version", Integer, nullable=False),
    Column("usage_id", String, nullable=False),
    Column("document_id", Integer),
    Column("sentence_id", Integer),  # Null for a user's label whose sentence is no longer in the store.
    Column("position", SmallInteger),
    Column("start", Integer),
    Column("analysis_id", Integer),
    Column("length", Integer),
    Column("weight", Float),  # The usages that it stands for, which is over 1 in a sample.
    Column("cluster", Integer),
    Column("sense", Integer, nullable=False),
    Column("confidence", Float),
    Column("closeness", Float),
    Column("by_user", Boolean, nullable=False),
    Column("quotation", String),  # With the next two, what the user saw. By it her label outlives an edit of the text.
    Column("first", Integer),
    Column("last", Integer),
)

# Spellings of one author have one number, so that SQL counts people. Filled only while there are saved senses.
author_numbers = Table(
    "author_numbers",
    metadata,
    Column("author", String, nullable=False),
    Column("person", Integer, nullable=False),
)
