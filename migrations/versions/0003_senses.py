"""Words' senses, and their usages' labels."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE saved_words (
            word VARCHAR NOT NULL, version INTEGER NOT NULL, action VARCHAR NOT NULL, lemma VARCHAR NOT NULL,
            pos VARCHAR NOT NULL, tags VARCHAR[] NOT NULL, method VARCHAR NOT NULL
        );
        CREATE TABLE saved_senses (
            word VARCHAR NOT NULL, version INTEGER NOT NULL, id INTEGER NOT NULL, name VARCHAR NOT NULL,
            gloss VARCHAR NOT NULL, origin VARCHAR NOT NULL, edited BOOLEAN NOT NULL, clusters INTEGER[] NOT NULL,
            phrases VARCHAR[] NOT NULL
        );
        CREATE TABLE saved_labels (
            word VARCHAR NOT NULL, version INTEGER NOT NULL, usage_id VARCHAR NOT NULL, document_id INTEGER,
            sentence_id INTEGER, position SMALLINT, start INTEGER, analysis_id INTEGER, length INTEGER, weight FLOAT,
            cluster INTEGER, sense INTEGER NOT NULL, confidence FLOAT, closeness FLOAT, by_user BOOLEAN NOT NULL,
            quotation VARCHAR, first INTEGER, last INTEGER
        );
        CREATE TABLE author_numbers (author VARCHAR NOT NULL, person INTEGER NOT NULL)
    """)
