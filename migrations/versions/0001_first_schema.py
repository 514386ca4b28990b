"""The first schema."""

from alembic import op
from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Integer, SmallInteger, String

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "periods",
        Column("name", String, nullable=False),
        Column("place", Integer, nullable=False),
        Column("first_year", SmallInteger),
        Column("last_year", SmallInteger),
    )
    op.create_table(
        "documents",
        Column("id", Integer, nullable=False),
        Column("digest", String, nullable=False),
        Column("period", String),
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
        Column("tagger", String),
        Column("sentences", Integer, nullable=False),
        Column("words", Integer, nullable=False),
    )
    op.create_table(
        "sentences",
        Column("id", Integer, nullable=False),
        Column("document_id", Integer, nullable=False),
        Column("digest", BigInteger, nullable=False),
        Column("text", String, nullable=False),
        Column("analysis_ids", ARRAY(Integer), nullable=False),
    )
    op.create_table(
        "analyses",
        Column("id", Integer, nullable=False),
        Column("cluster", Integer, nullable=False),
        Column("form", String, nullable=False),
        Column("modern", String, nullable=False),
        Column("tagged_lemma", String, nullable=False),
        Column("tagged_pos", String, nullable=False),
        Column("lemma", String, nullable=False),
        Column("pos", String, nullable=False),
        Column("feats", String, nullable=False),
        Column("gram_case", String),
        Column("gram_number", String),
    )
    op.create_table(
        "tokens",
        Column("cluster", Integer, nullable=False),
        Column("analysis_id", Integer, nullable=False),
        Column("document_id", Integer, nullable=False),
        Column("sentence_id", Integer, nullable=False),
        Column("position", SmallInteger, nullable=False),
    )
    op.create_table(
        "counts",
        Column("cluster", Integer, nullable=False),
        Column("analysis_id", Integer, nullable=False),
        Column("document_id", Integer, nullable=False),
        Column("count", Integer, nullable=False),
    )
    op.create_table(
        "marks",
        Column("document_id", Integer, nullable=False),
        Column("sentence_id", Integer, nullable=False),
        Column("position", SmallInteger, nullable=False),
        Column("first", Integer, nullable=False),
        Column("last", Integer, nullable=False),
        Column("lemma", String, nullable=False),
        Column("pos", String, nullable=False),
    )
    op.create_table(
        "corrections",
        Column("form", String, nullable=False),
        Column("lemma", String, nullable=False),
        Column("pos", String),
        Column("instead_of", String),
    )
