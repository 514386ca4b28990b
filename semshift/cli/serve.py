import logging
import socket
from typing import Annotated

from typer import Option

from semshift.cli import arguments as shared
from semshift.console import log
from semshift.errors import SemshiftError


def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = 8000,
    plugin: shared.Plugin = "wic",
    model: shared.Model = None,
    settings: shared.Settings = None,
    similarity_models: Annotated[
        list[str] | None, Option("--similarity-model", metavar="MODEL", help="As `similarity --model`.")
    ] = None,
    genres: shared.Genres = None,
    authors: shared.Authors = None,
    years: shared.YearRange = None,
    load: shared.Load = None,
    db: shared.Db = None,
) -> None:
    """Browse the evidence on any word, on this computer only."""
    from werkzeug.serving import make_server

    from semshift import Corpus, LoadedScorer, Subcorpus
    from semshift.report.server import HOST, create_app

    subcorpus = Subcorpus(genres or (), authors or (), years)
    Corpus(db, subcorpus).close()  # A missing store is better said now than on the first page.
    loaded = LoadedScorer(plugin, model, shared.parse_settings(settings), load or ())
    app = create_app(loaded, {"db": db, "subcorpus": subcorpus}, similarity_models or [])
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SemshiftError(f"port {port} is taken or not allowed. Pass --port another.") from error
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    log.info("Open http://%s:%d/ in a browser. Ctrl-C stops it.", *listener.getsockname())
    make_server(HOST, port, app, threaded=True, fd=listener.fileno()).serve_forever()
