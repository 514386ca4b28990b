from .domain.arrays import Floats as Floats, Vectors as Vectors, unit_length as unit_length
from .domain.console import counted as counted, log as log, progress as progress
from .domain.errors import TooLittleText as TooLittleText
from .domain.periods import periods_in_name as periods_in_name
from .domain.usage import Context as Context
from .domain.work import long_work as long_work
from .evaluation.gold import read_gold as read_gold
from .io.checkpoints import Checkpoint as Checkpoint
from .io.dictionaries import (
    dictionary_entries as dictionary_entries,
    find_target as find_target,
    gloss_as_usage as gloss_as_usage,
)
from .io.downloads import download as download
from .io.dwug import judged_pairs as judged_pairs
from .io.files import (
    is_whole_zip as is_whole_zip,
    user_cache as user_cache,
    written_atomically as written_atomically,
    written_output as written_output,
)
from .io.tables import TABLES as TABLES, read_records as read_records
from .io.wordlists import read_lemmas as read_lemmas
from .neural.hardware import (
    Precision as Precision,
    batches_by_length as batches_by_length,
    choose_hardware as choose_hardware,
    choose_training_hardware as choose_training_hardware,
    hardware_key as hardware_key,
    precision_name as precision_name,
)
from .neural.imitation import Imitation as Imitation
from .neural.memory import explaining_memory as explaining_memory
from .neural.networks import PackedBert as PackedBert
from .neural.optimising import optimise as optimise
from .neural.quantising import Int8Matrix as Int8Matrix
from .neural.transformer import TransformerEncoder as TransformerEncoder, TransformerOptions as TransformerOptions
from .plugin.options import Device as Device, GenreOptions as GenreOptions
from .scoring.lessons import (
    Lesson as Lesson,
    LessonOptions as LessonOptions,
    Lessons as Lessons,
    prepare_lessons as prepare_lessons,
)
from .scoring.measures import Comparison as Comparison
from .scoring.panel import RESAMPLES as RESAMPLES, Panel as Panel, interval as interval
from .scoring.specs import parse_spec as parse_spec
from .scoring.vector_cache import cache_key as cache_key
from .similarity.formats import read_vectors as read_vectors, write_vectors as write_vectors
from .similarity.vectors import TrainsVectors as TrainsVectors, WordVectors as WordVectors
from .store.words import dictionary_words as dictionary_words, parse_word as parse_word
from .text.dictionary import inflections as inflections, is_known as is_known, parses as parses
from .text.spelling import fold as fold, modern_context as modern_context, normalise as normalise
from .text.tags import parse_feats as parse_feats
