"""Rank Russian words by how much their meaning has changed.

Names are imported on first use, so that `semshift --help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from semshift.errors import SemshiftError
    from semshift.evaluation.change import Agreement, Evaluation, evaluate
    from semshift.evaluation.russe import Track, evaluate_similarity
    from semshift.evidence.annotation import export_usages, read_judgments
    from semshift.evidence.concordance import concordance
    from semshift.evidence.explanation import Explanation, explain
    from semshift.files import Source
    from semshift.hookspecs import Register, RegisterReader, RegisterTagger, RegisterTrainer, hookimpl
    from semshift.options import Field, Options
    from semshift.readers.document import Document, Sentence
    from semshift.report.pages import write_report
    from semshift.scoring.loading import LoadedScorer
    from semshift.scoring.ranking import Ranking, Row, rank
    from semshift.scoring.scorer import Request, Score, Scorer
    from semshift.scoring.usage_scorer import Encoder, UsageOptions, UsageScorer
    from semshift.similarity.cascade import Similarity, similarities
    from semshift.similarity.neighbours import Neighbour, neighbours
    from semshift.store.corpus import Corpus
    from semshift.store.corrections import correct, correct_from
    from semshift.store.edits import remove_documents, retag, set_documents, set_periods
    from semshift.store.export import export_parquet
    from semshift.store.ingest import ingest
    from semshift.store.intake import Ingested
    from semshift.store.subcorpus import Subcorpus
    from semshift.store.words import Word
    from semshift.text.tagging import Tagging
    from semshift.text.tags import Tag
    from semshift.text.tokens import TokenBatch
    from semshift.training import Job, train
    from semshift.usage import Token, Usage

_NAMES = {
    "errors": "SemshiftError",
    "evaluation.change": "Agreement Evaluation evaluate",
    "evaluation.russe": "Track evaluate_similarity",
    "evidence.annotation": "export_usages read_judgments",
    "evidence.concordance": "concordance",
    "evidence.explanation": "Explanation explain",
    "files": "Source",
    "hookspecs": "Register RegisterReader RegisterTagger RegisterTrainer hookimpl",
    "options": "Field Options",
    "readers.document": "Document Sentence",
    "report.pages": "write_report",
    "scoring.loading": "LoadedScorer",
    "scoring.ranking": "Ranking Row rank",
    "scoring.scorer": "Request Score Scorer",
    "scoring.usage_scorer": "Encoder UsageOptions UsageScorer",
    "similarity.cascade": "Similarity similarities",
    "similarity.neighbours": "Neighbour neighbours",
    "store.corpus": "Corpus",
    "store.edits": "remove_documents retag set_documents set_periods",
    "store.corrections": "correct correct_from",
    "store.export": "export_parquet",
    "store.ingest": "ingest",
    "store.intake": "Ingested",
    "store.subcorpus": "Subcorpus",
    "store.words": "Word",
    "text.tagging": "Tagging",
    "text.tags": "Tag",
    "text.tokens": "TokenBatch",
    "training": "Job train",
    "usage": "Token Usage",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}

__all__ = [
    "Agreement",
    "Corpus",
    "Document",
    "Encoder",
    "Evaluation",
    "Explanation",
    "Field",
    "Ingested",
    "Job",
    "LoadedScorer",
    "Neighbour",
    "Options",
    "Ranking",
    "Register",
    "RegisterReader",
    "RegisterTagger",
    "RegisterTrainer",
    "Request",
    "Row",
    "Score",
    "Scorer",
    "SemshiftError",
    "Sentence",
    "Similarity",
    "Source",
    "Subcorpus",
    "Tag",
    "Tagging",
    "Token",
    "TokenBatch",
    "Track",
    "Usage",
    "UsageOptions",
    "UsageScorer",
    "Word",
    "concordance",
    "correct",
    "correct_from",
    "evaluate",
    "evaluate_similarity",
    "explain",
    "export_parquet",
    "export_usages",
    "hookimpl",
    "ingest",
    "neighbours",
    "rank",
    "read_judgments",
    "remove_documents",
    "retag",
    "set_documents",
    "set_periods",
    "similarities",
    "train",
    "write_report",
]


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'semshift' has no attribute '{name}'")
    return getattr(import_module(f"semshift.{_MODULES[name]}"), name)
