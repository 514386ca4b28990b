import logging
import socket
from typing import Annotated

from typer import Option

from semshift.cli import arguments as shared
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_SCORER, RankSettings, Settings


@shared.expanded()
def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = 8000,
    plugin: shared.Plugin = DEFAULT_SCORER,
    model: shared.Model = None,
    similarity_models: Annotated[
        list[str] | None, Option("--similarity-model", metavar="MODEL", help="As `similarity --model`.")
    ] = None,
    *,
    settings: Settings,
) -> None:
    """Browse the evidence on any word, on this computer only."""
    from werkzeug.serving import make_server

    from semshift import Corpus, LoadedScorer
    from semshift.report.server import HOST, create_app

    Corpus(settings.db, settings.subcorpus).close()  # A missing store is better said now than on the first page.
    ranking = RankSettings(db=settings.db, subcorpus=settings.subcorpus)
    app = create_app(LoadedScorer.of(plugin, model, settings), ranking, similarity_models or [])
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SemshiftError(f"port {port} is taken or not allowed. Pass --port another.") from error
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    log.info("Open http://%s:%d/ in a browser. Ctrl-C stops it.", *listener.getsockname())
    make_server(HOST, port, app, threaded=True, fd=listener.fileno()).serve_forever()
