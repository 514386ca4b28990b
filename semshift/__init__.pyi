from .domain.errors import SemshiftError as SemshiftError
from .domain.settings import RankSettings as RankSettings
from .domain.subcorpus import Subcorpus as Subcorpus
from .domain.table import Table as Table
from .domain.usage import Token as Token, Usage as Usage
from .domain.words import Word as Word
from .evaluation.change import Agreement as Agreement, Evaluation as Evaluation, evaluate as evaluate
from .evaluation.russe import Track as Track, evaluate_similarity as evaluate_similarity
from .evidence.annotation import export_usages as export_usages, read_judgments as read_judgments
from .evidence.collocates import Collocates as Collocates, collocates as collocates
from .evidence.concordance import Concordance as Concordance, concordance as concordance
from .evidence.explanation import Explanation as Explanation, explain as explain
from .evidence.history import History as History, Sense as Sense, sense_history as sense_history
from .indexing.ingest import ingest as ingest
from .indexing.intake import Ingested as Ingested
from .indexing.retag import retag as retag
from .io.files import Source as Source
from .plugin.hooks import (
    Register as Register,
    RegisterReader as RegisterReader,
    RegisterTagger as RegisterTagger,
    RegisterTrainer as RegisterTrainer,
    hookimpl as hookimpl,
)
from .plugin.jobs import Job as Job
from .plugin.options import Field as Field, Options as Options
from .plugin.scorers import Request as Request, Score as Score, Scorer as Scorer
from .readers.document import Document as Document, Sentence as Sentence
from .report.pages import write_report as write_report
from .scoring.embedder import Encoder as Encoder
from .scoring.extraction import usage_vectors as usage_vectors
from .scoring.loaded import LoadedScorer as LoadedScorer
from .scoring.ranking import Ranking as Ranking, Row as Row, rank as rank
from .scoring.trainers import train as train
from .scoring.usage_scorer import UsageOptions as UsageOptions, UsageScorer as UsageScorer
from .senses.edits import (
    forget_senses as forget_senses,
    label_senses as label_senses,
    mark_sense as mark_sense,
    merge_senses as merge_senses,
    rename_sense as rename_sense,
    split_sense as split_sense,
    undo_senses as undo_senses,
)
from .senses.exchange import export_labels as export_labels, import_labels as import_labels
from .similarity.cascade import Similarity as Similarity, similarities as similarities
from .similarity.neighbours import Neighbour as Neighbour, neighbours as neighbours
from .store.corpus import Corpus as Corpus
from .store.corrections import correct as correct, correct_from as correct_from
from .store.edits import (
    remove_documents as remove_documents,
    set_documents as set_documents,
    set_periods as set_periods,
)
from .store.export import export_parquet as export_parquet
from .text.tagging import Tagging as Tagging
from .text.tags import Tag as Tag
from .text.tokens import TokenBatch as TokenBatch

__version__: str
