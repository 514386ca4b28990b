"""HTML pages. The report and the server share their templates."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from semshift.domain.console import format_number, progress
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_SCORER, RankSettings, StrPath, taking_keywords
from semshift.evidence.explanation import Explanation, explain_ranked
from semshift.io.files import written_output
from semshift.io.outputs import check_output, protecting_inputs
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.ranking import rank_in
from semshift.store.corpus import Corpus

DEFAULT_DETAILS = 30


def page(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@taking_keywords
@protecting_inputs()
def write_report(
    path: StrPath,
    words: Iterable[str] | None = None,
    plugin: str | LoadedScorer = DEFAULT_SCORER,
    *,
    details: int = DEFAULT_DETAILS,
    settings: RankSettings,
) -> Path:
    """One self-contained HTML file: the ranking, and evidence on its first words. Keywords are those of `rank`."""
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise SemshiftError(f"{path} is no name for a page. Pass --output a file that ends in .html.")
    loaded = LoadedScorer.of(plugin, settings.model, settings)
    check_output(path)
    with Corpus.comparing(settings) as corpus:
        ranking = rank_in(corpus, loaded, words, settings, keep_samples=True)
        scored = dict.fromkeys(ranking.word_of(row) for row in ranking if row.change is not None)
        shown = list(scored)[:details]
        with progress("Explaining", len(shown), "words") as bar:

            def explained() -> Iterable[Explanation]:
                for word in shown:
                    yield explain_ranked(corpus, loaded, ranking, word, settings)
                    bar.update()

            keys = [f"{word.lemma}_{word.pos}" for word in shown]
            html = page(
                "report.html", ranking=ranking, shown=keys, explanations=explained(), demo=corpus.is_demo, live=False
            )
    with written_output(path) as scratch:
        scratch.write_text(html, encoding="utf-8")
    return path


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("semshift.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=format_number)
    return templates
