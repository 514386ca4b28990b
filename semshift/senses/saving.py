"""Working out a word's new senses with the store open only for reading, and holding the writer's lock only to save."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from semshift.domain.errors import SemshiftError, StoreInUse
from semshift.domain.settings import RankSettings
from semshift.domain.words import Word
from semshift.store.corpus import Corpus
from semshift.store.labellings import Labelling, load_labelling, store_state, write_version
from semshift.store.relocation import number_authors
from semshift.store.transactions import transaction

Result = TypeVar("Result")
ATTEMPTS = 3
PATIENCE_SECONDS = 5


class Revision(NamedTuple):
    action: str
    """For people: what an undo would take back. Empty if there is nothing to save."""
    labelling: Labelling | None


Revise = Callable[[Corpus, Word, Labelling | None], Revision]


def revise(typed: str | Word, settings: RankSettings, work: Revise) -> Revision:
    """If another process changes the texts or the word meanwhile, the work is done again, from cached vectors."""
    for _ in range(ATTEMPTS):
        with Corpus(settings.db) as corpus:
            [word] = [typed] if isinstance(typed, Word) else corpus.words([typed], settings.pos, settings.excepted)
            state = store_state(corpus.connection.execute, word)
            revision = work(corpus, word, load_labelling(corpus, word.whole))
        if not revision.action or writing(settings, partial(_save, word.whole, state, revision)):
            return revision
    raise SemshiftError(f"the store kept changing while {word} was labelled, so nothing is saved. Run it again.")


def writing(settings: RankSettings, write: Callable[[Any], Result]) -> Result:
    """One short transaction, which waits a little for readers to leave."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            with transaction(settings.db) as connection:
                return write(connection)
        except StoreInUse:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def _save(word: Word, state: object, revision: Revision, connection: Any) -> bool:
    if store_state(connection.execute, word) != state:
        return False
    write_version(connection, word, *revision)
    number_authors(connection)
    return True
