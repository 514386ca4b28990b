"""The workbench over HTTP, for this computer alone."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from io import BytesIO
from secrets import compare_digest, token_hex
from typing import Any, NamedTuple, NoReturn

from flask import Flask, Response, abort, jsonify, redirect, request, send_file
from markupsafe import Markup

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError, StoreInUse
from semshift.domain.work import around_long_work
from semshift.plugin.entries import describe_crash
from semshift.report.address import Address
from semshift.report.jobs import Job, Jobs
from semshift.report.pages import page, script_hash
from semshift.report.workbench import Download, Memo, Served, View, Workbench
from semshift.store.corpus import Corpus
from semshift.store.location import existing_store
from semshift.store.overview import overview

HOST = "127.0.0.1"
PAGES = ("ranking", "word", "usages", "review", "collocates", "neighbours", "similarity")
DOWNLOADS = ("usages.csv", "figure")
FIRST_PAINT_SECONDS = 0.12
"""A page that takes longer has its top sent first."""
BUSY = "Texts are being added to the store, or it is being changed. Try again when that has finished."
_MAIN = "<!-- main -->"
_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class _LongWork(BaseException):
    """Not an Exception, so that it passes through a plugin."""


class Answer(NamedTuple):
    result: View | Download
    notes: list[str]
    status: int = 200


class _Notes(logging.Handler):
    """What the command line would print beside a result stands on its page."""

    def emit(self, record: logging.LogRecord) -> None:
        notes, note = _notes.get(), record.getMessage()
        if notes is not None and note not in notes and record.levelno > logging.INFO:
            notes.append(note)


class Turns:
    """DuckDB lets a process have a file open for reading or for writing, but not both."""

    def __init__(self) -> None:
        self.changed, self.readers, self.writer = threading.Condition(), 0, threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self.writer, self.changed:
            self.readers += 1
        try:
            yield
        finally:
            with self.changed:
                self.readers -= 1
                self.changed.notify_all()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self.writer:
            with self.changed:
                self.changed.wait_for(lambda: not self.readers)
            yield


class Site:
    def __init__(self, served: Served) -> None:
        self.served, self.bench, self.token = served, Workbench(served), token_hex(16)
        self.jobs, self.turns, self.threads = Jobs(partial(_worker, served)), Turns(), ThreadPoolExecutor(8)
        self.answers, self.frames = Memo(48), Memo(1)
        self.store = existing_store(served.settings.db)
        self.frame = self._frame()
        log.addHandler(_Notes())

    def get(self, name: str = "") -> Any:
        address = Address.of(name, request.args.to_dict())
        pending = self.threads.submit(copy_context().run, self._answer, address)
        wait([pending], None if name in DOWNLOADS else FIRST_PAINT_SECONDS)
        if not pending.done():
            return Response(self._html(address, pending), mimetype="text/html")
        if isinstance(file := pending.result().result, Download):
            return send_file(BytesIO(file.content), file.kind, as_attachment=True, download_name=file.name)
        return Response("".join(self._html(address, pending)), pending.result().status, mimetype="text/html")

    def edit(self) -> Any:
        if self.served.read_only:
            abort(403, "This workbench was started read-only.")
        form = request.form.to_dict()
        back = form.pop("back", "/")
        back = back if back.startswith("/") and back[1:2].isalpha() and back.isprintable() else "/"
        address = Address.of("edit", form | {"token": None})
        answer = self._attempt(address, partial(self._here, address, self.turns.writing), token_hex(4), back)
        if answer.status == 200:
            return redirect(back, 303)
        if isinstance(view := answer.result, View) and "job" in view.values:
            return redirect(f"/jobs/{view.values['job'].id}", 303)
        return self._whole(address.to("word"), answer, back)

    def job(self, id_: str) -> Any:
        job = self.jobs.by_id.get(id_) or abort(404, "That work is over. Open its page again.")
        if request.method == "POST":
            self.jobs.cancel(job)
            return redirect(f"/jobs/{id_}", 303)
        if request.args.get("state"):
            return jsonify(step=job.step, share=job.share, ended=job.ended.is_set(), failed=bool(job.error))
        if job.ended.is_set() and not job.error:
            return redirect(job.then, 303)
        address: Address = job.task[0]  # type: ignore[index]
        return self._whole(address.to("word"), _failure(job.error) if job.error else _waiting(job), job.then)

    def admit(self) -> None:
        """Another site's page may lead a person here, but it may not write, or start work unseen."""
        is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if request.method == "POST":
            is_own = request.headers.get("Origin", request.host_url[:-1]) == request.host_url[:-1] and not is_foreign
            if not (is_own and compare_digest(request.form.get("token", "").encode(), self.token.encode())):
                abort(
                    403, "Corrections are taken only from this workbench's own pages. Reload the page, and try again."
                )
        elif is_foreign and request.headers.get("Sec-Fetch-Dest") != "document":
            abort(403)

    def _stamp(self) -> tuple[object, ...]:
        files = self.store, self.store.with_name(f"{self.store.name}.wal")
        return tuple((file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.exists())

    def _frame(self) -> dict[str, Any]:
        """What the controls offer."""
        with self.turns.reading(), Corpus(self.store, quiet=True) as corpus:
            holdings = overview(corpus)
            authors = sum((one.authors for one in holdings.values()), start=Counter[str]())
            return {
                "store": self.store.name,
                "demo": corpus.is_demo,
                "all_periods": list(holdings),
                "genres": sorted({genre for one in holdings.values() for genre in one.genres if genre}),
                "authors": sorted(name for name, _ in authors.most_common(300)),
                "models": list(dict.fromkeys([*self.bench.models, self.bench.model])),
                "served_model": self.bench.model,
            }

    def _answer(self, address: Address) -> Answer:
        stamp = self._stamp()

        def made() -> Answer:
            if (job := self.jobs.of((address, stamp))) and job.ended.is_set():
                return job.result
            self.frame = self.frames.get(stamp, self._frame)
            return self._here(address, self.turns.reading)

        if (job := self.jobs.of((address, stamp))) and not job.ended.is_set():
            return _waiting(job)
        # A finished job may have trained vectors that other pages show.
        return self._attempt(address, partial(self.answers.get, (address, stamp, self.jobs.finished), made), stamp)

    def _attempt(self, address: Address, make: Callable[[], Answer], stamp: object, then: str = "") -> Answer:
        for _ in range(5):  # A correction holds the store for a moment.
            try:
                return make()
            except _LongWork:
                title = " ".join(filter(None, (address.page.capitalize(), address["word"])))
                return _waiting(self.jobs.start((address, stamp), title, then or str(address)))
            except StoreInUse:
                time.sleep(0.2)
            except (SemshiftError, OSError) as error:
                return _failure(str(error))
            except Exception as error:  # The top of the page may have been sent, and it must still end.
                log.exception("%s failed.", address)
                return _failure(f"semshift failed: {describe_crash(error)}", 500)
        return _failure(BUSY, 503)

    def _here(self, address: Address, turn: Callable[[], Any]) -> Answer:
        """In a thread of the server, which long work must leave."""
        around_long_work.set(_leave)
        with turn():
            return _with_notes(self.bench, address)

    def _whole(self, address: Address, answer: Answer, back: str) -> Response:
        assert isinstance(answer.result, View)
        answer.result.values["back"] = back
        done: Future[Answer] = Future()
        done.set_result(answer)
        return Response("".join(self._html(address, done)), answer.status, mimetype="text/html")

    def _html(self, address: Address, pending: Future[Answer]) -> Iterator[str]:
        served = self.served
        common = self.frame | {"here": address, "served": served, "token": self.token, "editable": not served.read_only}
        top, bottom = page("workbench.html", **common, jobs=self.jobs.unfinished, main=Markup(_MAIN)).split(_MAIN)
        yield top
        view, notes, _ = pending.result()
        assert isinstance(view, View)
        yield page("notes.html", **common, notes=notes) + page(view.template, **common, **view.values) + bottom


def create_app(served: Served) -> Flask:
    """The store is open only while a page is made, so ingest can run between them."""
    site, app = Site(served), Flask(__name__, static_folder=None)
    # A web page elsewhere could otherwise point its own host name at this address, and read the corpus.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=1 << 20)
    app.before_request(site.admit)
    app.add_url_rule("/", "home", site.get)
    app.add_url_rule(f"/<any({', '.join(map(repr, PAGES + DOWNLOADS))}):name>", "page", site.get)
    app.add_url_rule("/edit", "edit", site.edit, methods=["POST"])
    app.add_url_rule("/jobs/<id_>", "job", site.job, methods=["GET", "POST"])

    @app.after_request
    def forbid_outside_content(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = (
            f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src '{script_hash()}'; "
            "connect-src 'self'; form-action 'self'; frame-ancestors 'none'"
        )
        response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
        return response

    return app


def _worker(served: Served) -> Callable[[tuple[Address, object]], Answer]:
    bench = Workbench(served)
    log.addHandler(_Notes())
    return lambda task: _with_notes(bench, task[0])


def _with_notes(bench: Workbench, address: Address) -> Answer:
    notes: list[str] = []
    _notes.set(notes)
    return Answer(bench.answer(address), notes)


def _leave() -> NoReturn:
    raise _LongWork


def _waiting(job: Job) -> Answer:
    return Answer(View("waiting.html", {"job": job}), [], 202)


def _failure(message: str, status: int = 400) -> Answer:
    return Answer(View("error.html", {"message": message}), [], status)
