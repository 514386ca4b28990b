import logging
import socket
from typing import Annotated

from typer import Option

from semshift.cli import arguments as shared
from semshift.domain.console import log
from semshift.domain.errors import SemshiftError
from semshift.domain.settings import DEFAULT_SCORER, RankSettings


@shared.expanded(only=("model", "options", "load_plugins", "db", *shared.SENSES))
def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = 8000,
    read_only: Annotated[bool, Option("--read-only", help="Take no corrections of senses.")] = False,
    plugin: shared.Plugin = DEFAULT_SCORER,
    similarity_models: Annotated[
        list[str] | None, Option("--similarity-model", metavar="MODEL", help="As `similarity --model`.")
    ] = None,
    *,
    settings: RankSettings,
) -> None:
    """Open the workbench, on this computer only."""
    from waitress import create_server

    from semshift.report.server import HOST, create_app
    from semshift.report.workbench import Served

    app = create_app(Served(plugin, settings, similarity_models or (), read_only))
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SemshiftError(f"port {port} is taken or not allowed. Pass --port another.") from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(app, sockets=[listener], threads=12, ident="semshift")
    log.info("Open http://%s:%d/ in a browser. Ctrl-C stops it.", *listener.getsockname())
    server.run()
