"""HTML pages. The report and the server share their templates."""

import base64
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from semshift.console import format_number, progress
from semshift.errors import SemshiftError
from semshift.evidence.concordance import citation
from semshift.evidence.explanation import Explanation, explain
from semshift.files import StrPath, written_output
from semshift.outputs import check_output, protecting_inputs
from semshift.report.figures import SENSE_COLOURS, render
from semshift.scoring.loading import LoadedScorer
from semshift.scoring.ranking import DEFAULT_PLUGIN, rank
from semshift.store.corpus import Corpus

DEFAULT_DETAILS = 30
_SHARED_WITH_EXPLAIN = ("db", "from_period", "to_period", "subcorpus", "max_usages", "min_usages", "seed")


def page(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@protecting_inputs()
def write_report(
    path: StrPath,
    words: Iterable[str] | None = None,
    plugin: str = DEFAULT_PLUGIN,
    *,
    details: int = DEFAULT_DETAILS,
    **settings: Any,
) -> Path:
    """One self-contained HTML file: the ranking, and evidence on its first words. `settings` are those of `rank`."""
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise SemshiftError(f"{path} is no name for a page. Pass --output a file that ends in .html.")
    loaded = LoadedScorer(
        plugin, settings.pop("model", None), settings.pop("options", None), settings.pop("load_plugins", ())
    )
    check_output(path)
    ranking = rank(words, loaded, **settings)
    with Corpus(settings.get("db"), settings.get("subcorpus"), quiet=True) as corpus:
        demo = corpus.is_demo
    shown = list(dict.fromkeys(f"{row.word}_{row.pos}" for row in ranking if row.change is not None))[:details]
    shared = {name: settings[name] for name in _SHARED_WITH_EXPLAIN if name in settings}
    with progress("Explaining", len(shown), "words") as bar:

        def explained() -> Iterable[Explanation]:
            for word in shown:
                yield explain(word, loaded, **shared)
                bar.update()

        html = page("report.html", ranking=ranking, shown=shown, explanations=explained(), demo=demo, live=False)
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
    templates.filters.update(citation=citation, number=format_number, figures=_figures)
    templates.globals.update(sense_colours=SENSE_COLOURS)
    return templates


def _figures(explanation: Explanation) -> list[tuple[str, str]]:
    return [
        (title, f"data:image/svg+xml;base64,{base64.b64encode(content).decode()}")
        for _, title, content in render(explanation, "svg", for_page=True)
    ]
