"""What each page of the workbench shows, and what each correction does. Nothing here knows of HTTP."""

import io
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from semshift.domain.errors import SemshiftError, unknown
from semshift.domain.senses import Entry
from semshift.domain.settings import RankSettings
from semshift.domain.words import Word
from semshift.domain.work import as_long_work
from semshift.evidence.collocates import find_collocates
from semshift.evidence.concordance import STREAMED_ROWS, Selection, select
from semshift.evidence.explanation import Explanation, explain_in
from semshift.evidence.figures import FORMATS, draw, file_name
from semshift.evidence.search import Search
from semshift.evidence.timeline import Timeline
from semshift.io.rows import Format, write_rows
from semshift.plugin.registry import Registry
from semshift.report.address import Address
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.ranking import rank_in
from semshift.scoring.usage_scorer import UsageScorer
from semshift.senses import edits
from semshift.senses.labelling import label_word
from semshift.senses.vectors import Reader
from semshift.similarity.cascade import similarities
from semshift.similarity.neighbours import neighbours
from semshift.store.corpus import Corpus
from semshift.store.labellings import Labelling, last_action, load_labelling, saved_words
from semshift.store.overview import overview
from semshift.store.views import TEXTS_STATE
from semshift.store.words import find_words
from semshift.text.typed import split_list

Value = TypeVar("Value")
MAX_WORDS, MAX_SEARCHED, PAGE_SIZE, YARDSTICK = 1_000, 20_000, 50, 200
_DRAWING = Lock()  # matplotlib's settings are shared.


class View(NamedTuple):
    template: str
    values: dict[str, Any]


class Download(NamedTuple):
    name: str
    kind: str
    content: bytes


class Memo:
    """The last few results."""

    def __init__(self, size: int) -> None:
        self.size, self.lock = size, Lock()
        self.kept: OrderedDict[Hashable, Any] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if (value := self.kept.get(key, self)) is self:
            value = make()
        with self.lock:
            self.kept[key] = value
            self.kept.move_to_end(key)
            if len(self.kept) > self.size:
                self.kept.popitem(last=False)
        return value


@dataclass(frozen=True)
class Served:
    """What `serve` was given."""

    plugin: str
    settings: RankSettings
    similarity_models: Sequence[str] = ()
    read_only: bool = False


@dataclass
class Workbench:
    served: Served
    scorers: Memo = field(default_factory=lambda: Memo(2))
    unsaved: Memo = field(default_factory=lambda: Memo(16))

    def __post_init__(self) -> None:
        self.registry = Registry(self.served.settings.load_plugins)
        self.settings = replace(self.served.settings, model=None, options=None, load_plugins=())
        self.models: dict[str, tuple[str, str | None]] = {}
        """The page's choices, each with its plugin and model."""
        for entry in self.registry.entries("scorer").values():
            named = entry.options.named_models if entry.options else ()
            for choice in named or [entry.name]:
                self.models[choice] = entry.name, choice if named else None
        loaded = LoadedScorer.of(self.served.plugin, self.served.settings.model, self.served.settings)
        model = getattr(loaded.options, "model", None)
        own = " ".join(filter(None, (loaded.entry.name, self.served.settings.model and Path(str(model)).name)))
        self.model = str(model) if model in loaded.options.named_models else own
        """The one that is served."""

    def answer(self, address: Address) -> View | Download:
        pages: dict[str, Callable[[Address], View | Download]] = {
            "": self.home,
            "ranking": self.ranking,
            "word": self.word,
            "usages": self.usages,
            "usages.csv": self.table,
            "review": self.review,
            "collocates": self.collocates,
            "neighbours": self.neighbours,
            "similarity": self.similarity,
            "figure": self.figure,
            "edit": self.edit,
        }
        if address.page not in ("", "ranking") and not address["word"]:
            raise SemshiftError("type a word, a phrase, a union such as калоша|галоша, or a prefix such as телеграф*.")
        return pages[address.page](address)

    def scorer(self, address: Address) -> LoadedScorer:
        """Only the models that the page offers: an address must not name a file to load."""
        served, name = self.served, address["model"] or self.model
        if name != self.model and name not in self.models:
            raise unknown("model", name, {*self.models, self.model})
        plugin, model = (served.plugin, served.settings.model) if name == self.model else self.models[name]
        options = dict(served.settings.options or {}) if name == self.model else {}
        plugins = served.settings.load_plugins if plugin.endswith(".py") else self.registry
        options |= {"match_genres": False} if address["pool"] else {}
        return self.scorers.get((name, address["pool"]), lambda: LoadedScorer(plugin, model, options, plugins))

    def home(self, address: Address) -> View:
        with self._opened(address) as (corpus, _):
            values = {"holdings": overview(corpus), "saved": saved_words(corpus), "spans": dict(corpus.all_periods)}
            return View("home.html", values | {"frequent": corpus.frequent_words("NOUN", 30, 5)})

    def ranking(self, address: Address) -> View:
        words = [address["word"]] if address["word"] and not address["words"] else split_list(address["words"])
        if not address["top"] and not 0 < len(words) <= MAX_WORDS:
            raise SemshiftError(f"give from 1 to {MAX_WORDS:,} words, with commas or on lines of their own.")
        with self._opened(address) as (corpus, settings):
            if address["top"]:
                settings = replace(
                    settings, top=address.number("top", most=MAX_SEARCHED) or 1, pos=address["pos"] or None
                )
            listed = None if address["top"] else [word for typed in words for word in _apart(corpus, typed)]
            if listed is None or len(listed) > PAGE_SIZE:
                as_long_work()
            ranking = rank_in(corpus, self.scorer(address), listed, settings)
            return View("ranking.html", {"ranking": ranking, "periods": corpus.periods, "words": listed})

    def word(self, address: Address) -> View:
        with self._opened(address) as (corpus, settings):
            if len(words := [word for typed in split_list(address["word"]) for word in _apart(corpus, typed)]) < 2:
                found = self._explain(corpus, settings, address)
                undo = last_action(corpus, found.word.whole)
                return View("word.html", {"explanation": found, "periods": corpus.periods, "undo": undo})
        return self.ranking(address.but(words=", ".join(words)))

    def figure(self, address: Address) -> Download:
        with self._opened(address) as (corpus, settings):
            found = self._explain(corpus, settings, address)
        charts, format = {chart.name: chart for chart in found.charts}, address["format"]
        if address["name"] not in charts or format not in FORMATS:
            raise SemshiftError(f"{found.word} has no such figure here.")
        with _DRAWING:
            chart = charts[address["name"]]
            return Download(file_name(found.word.lemma, chart, format), FORMATS[format], draw(chart, format))

    def usages(self, address: Address) -> View:
        with self._opened(address) as (corpus, settings):
            selection = self._select(corpus, settings, address, address.search())
            pages = max(1, -(-len(selection.hits) // PAGE_SIZE))
            page = min(max(1, address.number("page")), pages)
            values = {"found": selection.page(page, PAGE_SIZE, address.number("context")), "page": page, "pages": pages}
            return View("usages.html", values | {"size": PAGE_SIZE, "periods": corpus.periods} | _senses_of(selection))

    def table(self, address: Address) -> Download:
        with self._opened(address) as (corpus, settings):
            selection, text = self._select(corpus, settings, address, address.search()), io.StringIO(newline="")
            if len(selection.hits) > STREAMED_ROWS:
                as_long_work()
            first = next(rest := selection.pages(address.number("context")))
            write_rows(text, first.columns, (row for one in chain([first], rest) for row in one.records()), Format.csv)
        return Download(
            f"{selection.word.lemma}.csv".replace("|", " ").replace("*", ""), "text/csv", text.getvalue().encode()
        )

    def review(self, address: Address) -> View:
        with self._opened(address) as (corpus, settings):
            selection = self._select(corpus, settings, address, Search(sense=address["sense"] or None, sort="doubt"))
            skipped = address.number("skip")
            return View(
                "review.html", {"found": selection.page(skipped + 1, 1, 1), "skipped": skipped} | _senses_of(selection)
            )

    def collocates(self, address: Address) -> View:
        with self._opened(address) as (corpus, settings):
            word = corpus.word(address["word"], settings.excepted)
            labelling = self._labelling(corpus, word, address, find=bool(address["sense"]))
            timeline = Timeline.of(corpus, settings, not address["pool"])
            found = find_collocates(timeline, word, address["sense"] or None, 10, labelling)
            return View("collocates.html", {"found": found, "senses": labelling.senses if labelling else ()})

    def neighbours(self, address: Address) -> View:
        settings = replace(address.settings(self.settings), load_plugins=self.served.settings.load_plugins)
        sides = [side for side in (settings.from_period, settings.to_period) if side]
        found = neighbours(address["word"], periods=sides if len(sides) == 2 else (), settings=settings)
        return View("neighbours.html", {"neighbours": found})

    def similarity(self, address: Address) -> View:
        if not address["other"]:
            return View("similarity.html", {"found": None})
        word, models = address["word"], self.served.similarity_models
        with self._opened(address) as (corpus, settings):
            common = [one.lemma for one in corpus.frequent_words("NOUN", 5 * YARDSTICK, 1)[::5]]
        if models:
            as_long_work()
        [found] = similarities([(word, address["other"])], models, guess=False, settings=settings)
        others = similarities([(word, one) for one in common if one != word], models, settings=settings)
        yardstick = sorted((one for one in others if one.model == found.model), key=lambda one: -one.sim)
        return View("similarity.html", {"found": found, "yardstick": yardstick})

    def edit(self, address: Address) -> View:
        """The senses that a page showed unsaved are saved first, so that the correction is made to those."""
        word, sense, name, settings = address["word"], address["sense"], address["name"], self.settings
        settings = replace(settings, subcorpus=None, load_plugins=self.served.settings.load_plugins)
        with Corpus(settings.db, quiet=True) as corpus:
            saved = load_labelling(corpus, corpus.word(word))
        own = self._from_file(saved)
        if address["action"] == "label" or (saved is None and address["action"] != "undo"):
            edits.label_senses([word], own if saved else self.scorer(address.but(pool=None)), settings=settings)
        actions: dict[str, Callable[[], object]] = {
            "label": lambda: None,
            "mark": lambda: edits.mark_sense(word, sense or name, address["usage"].split(), own, settings=settings),
            "rename": lambda: edits.rename_sense(word, sense, name, gloss=address["gloss"], settings=settings),
            "merge": lambda: edits.merge_senses(word, [name, sense], settings=settings),
            "split": lambda: edits.split_sense(word, sense, name or None, own, settings=settings),
            "undo": lambda: edits.undo_senses(word, settings=settings),
        }
        if address["action"] not in actions:
            raise unknown("correction", address["action"], actions)
        actions[address["action"]]()
        return View("", {})

    @contextmanager
    def _opened(self, address: Address) -> Iterator[tuple[Corpus, RankSettings]]:
        settings = address.settings(self.settings)
        with Corpus.comparing(settings, quiet=True) as corpus:
            yield corpus, settings

    def _explain(self, corpus: Corpus, settings: RankSettings, address: Address) -> Explanation:
        [typed] = split_list(address["word"])[:1] or [address["word"]]
        loaded, [found] = self.scorer(address), find_words(corpus, [typed])
        can_find = bool(found.word.pos) and isinstance(loaded.scorer, UsageScorer)
        return explain_in(corpus, loaded, typed, settings, self._labelling(corpus, found.word, address, can_find))

    def _select(self, corpus: Corpus, settings: RankSettings, address: Address, search: Search) -> Selection:
        word = corpus.word(address["word"], settings.excepted)
        labelling = self._labelling(corpus, word, address, bool(search.sense or search.like or search.sort == "doubt"))
        return select(corpus, word, search, labelling, self._from_file(labelling), settings)

    def _from_file(self, labelling: Labelling | None) -> LoadedScorer | None:
        """The scorer that is served, if it made these labels and comes from a file, which they cannot load."""
        served = self.scorer(Address(""))
        is_theirs = labelling is not None and labelling.method.plugin == served.entry.name
        return served if is_theirs and served.registry.files else None

    def _labelling(self, corpus: Corpus, word: Word, address: Address, find: bool) -> Labelling | None:
        """Saved, or else found in the whole store, just as they would be saved."""
        if saved := load_labelling(corpus, word.whole):
            return saved
        key = word.key, address["model"] or self.model, *corpus.sql(TEXTS_STATE)

        def found() -> Labelling:
            with Corpus(self.settings.db, quiet=True) as whole:
                return label_word(whole, Reader(whole, self.scorer(address), self.settings), word.whole, None)

        return self.unsaved.get(key, found) if find else self.unsaved.kept.get(key)


def _apart(corpus: Corpus, typed: str) -> list[str]:
    """Words that are typed together but are no phrase of these texts are meant one by one."""
    words = typed.split()
    is_list = len(words) > 1 and "|" not in typed and (len(words) > 6 or not find_words(corpus, [typed])[0].word.pos)
    return words if is_list else [typed]


def _senses_of(selection: Selection) -> dict[str, Any]:
    senses: Sequence[Entry] = selection.labelling.senses if selection.labelling else ()
    undo = last_action(selection.corpus, selection.word.whole)
    return {"word": selection.word, "senses": [*senses[1:], *senses[:1]], "undo": undo}
