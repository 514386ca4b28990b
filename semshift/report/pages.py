"""HTML pages. The report and the server share their templates."""

import base64
import hashlib
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from semshift.domain.console import counted, format_number, progress
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_SCORER, RankSettings, StrPath, taking_keywords
from semshift.evidence.explanation import STRONGEST, Explanation, explain_ranked
from semshift.evidence.figures import FORMATS, sense_colour
from semshift.io.files import written_output
from semshift.io.outputs import check_output, protecting_inputs
from semshift.report.wording import for_page, suggestions
from semshift.scoring.loaded import LoadedScorer
from semshift.scoring.ranking import rank_in
from semshift.store.corpus import Corpus

DEFAULT_DETAILS = 30
LABELLED = 500
"""Usages of a word that has no saved senses. All of them, for each word of a report, could take hours."""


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
    settings = replace(settings, max_labelled=settings.max_labelled or LABELLED)
    with Corpus.comparing(settings) as corpus:
        ranking = rank_in(corpus, loaded, words, settings, keep_samples=True)
        scored = dict.fromkeys(ranking.word_of(row) for row in ranking if row.change is not None)
        shown = list(scored)[:details]
        with progress("Explaining", len(shown), "words") as bar:

            def explained() -> Iterable[Explanation]:
                for word in shown:
                    yield explain_ranked(corpus, loaded, ranking, word, settings)
                    bar.update()

            values = {"ranking": ranking, "shown": shown, "periods": corpus.periods, "demo": corpus.is_demo}
            html = page("report.html", **values, explanations=explained())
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
    templates.filters.update(
        number=format_number,
        for_page=for_page,
        suggestions=suggestions,
        counted=counted,
        colour=sense_colour,
        percent="{:.0%}".format,
        grouped="{:,}".format,
    )
    # The saved report has no address, and so no links, forms or downloads.
    templates.globals.update(here=None, editable=False, script=Markup(_script()), formats=FORMATS, strongest=STRONGEST)
    return templates


def script_hash() -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()


@cache
def _script() -> str:
    return files("semshift.report").joinpath("templates", "script.js").read_text(encoding="utf-8")
