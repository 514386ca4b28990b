"""The report's pages for any word, served read-only to this computer alone."""

import threading
from collections.abc import Callable
from typing import Any

from flask import Flask, Response, request

from semshift.domain.errors import SemshiftError
from semshift.domain.settings import RankSettings, Settings
from semshift.evidence.concordance import concordance
from semshift.evidence.explanation import explain_in
from semshift.report.pages import page
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.ranking import rank_in
from semshift.similarity.cascade import similarities
from semshift.similarity.neighbours import neighbours
from semshift.store.corpus import Corpus
from semshift.store.words import find_words

HOST = "127.0.0.1"
MAX_WORDS, MAX_LINES = 200, 1_000

Page = tuple[str, dict[str, Any]]
"""A template and its values."""
View = Callable[[Corpus, str], Page]


def create_app(loaded: LoadedScorer, settings: RankSettings, similarity_models: list[str]) -> Flask:
    """The store is open only during a request, so ingest can run between them."""
    store = Settings(db=settings.db, subcorpus=settings.subcorpus)
    app = Flask(__name__, static_folder=None)
    # A web page elsewhere could otherwise point its own host name at this address, and read the corpus.
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]
    # Models and matplotlib's settings are shared, and each request already uses every core.
    one_at_a_time = threading.Lock()

    def route(path: str) -> Callable[[View], object]:
        def register(view: View) -> object:
            def respond() -> tuple[str, int]:
                word = request.args.get("word", "").strip()
                common = {"live": True, "word": word, "demo": False, "taken": ""}
                try:
                    with one_at_a_time, Corpus(settings.db, settings.subcorpus, quiet=True) as corpus:
                        common["demo"] = corpus.is_demo
                        if word and view.__name__ in ("usages", "near"):  # The other pages say it in a row's note.
                            [found] = find_words(corpus, [word])
                            common["taken"] = found.note
                        template, values = view(corpus, word)
                        return page(template, **common, **values), 200
                except SemshiftError as error:
                    return page("error.html", **common | {"taken": ""}, message=str(error)), 400

            return app.get(path, endpoint=view.__name__)(respond)

        return register

    @route("/")
    def home(corpus: Corpus, _: str) -> Page:
        return "home.html", {"sizes": corpus.sizes, "frequent": corpus.frequent_words("NOUN", 40, 5)}

    @route("/ranking")
    def ranking(corpus: Corpus, words: str) -> Page:
        listed = words.replace(",", " ").split()
        if not 0 < len(listed) <= MAX_WORDS:
            raise SemshiftError(f"type from 1 to {MAX_WORDS} words to rank. For more, use `semshift report`.")
        return "report.html", {"ranking": rank_in(corpus, loaded, listed, settings), "shown": [], "explanations": []}

    @route("/word")
    def evidence(corpus: Corpus, word: str) -> Page:
        return "word.html", {"explanation": explain_in(corpus, loaded, word, settings)}

    @route("/usages")
    def usages(corpus: Corpus, word: str) -> Page:
        limit = min(request.args.get("limit", 20, int), MAX_LINES)
        return "usages.html", {"usages": concordance(corpus, word, limit=limit), "limit": limit}

    @route("/neighbours")
    def near(_: Corpus, word: str) -> Page:
        return "neighbours.html", {"neighbours": neighbours(word, settings=store)}

    @route("/similarity")
    def similarity(_: Corpus, word: str) -> Page:
        other = request.args.get("other", "").strip()
        found = similarities([(word, other)], similarity_models, guess=False, settings=store) if word and other else []
        return "similarity.html", {"other": other, "found": found}

    @app.after_request
    def forbid_outside_content(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = (
            "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
            "form-action 'self'; frame-ancestors 'none'"
        )
        return response

    return app
