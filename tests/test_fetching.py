"""Downloads from a stand-in for the Hugging Face Hub, on loopback."""

import errno
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants

import semshift
from semshift.neural.hub import locate

COMMIT = "c" * 40
FILES = {"config.json": b"{}", "tokenizer.json": b"{ }", "model.safetensors": b"weights"}
BUSY = (429, {"Retry-After": "0"})


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = self.path.partition("?")[0]
        if "/resolve/" in path:
            body = FILES[path.rpartition("/")[2]]
        elif "/tree/" in path:
            listed = [{"type": "file", "path": name, "size": len(data), "oid": name} for name, data in FILES.items()]
            body = json.dumps(listed).encode()
        else:
            siblings = [{"rfilename": name} for name in FILES]
            body = json.dumps({"id": "some/model", "sha": COMMIT, "siblings": siblings}).encode()
        served = 200, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(body).hexdigest()}
        status, headers = self.server.refusal(self.command, path) or served
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    """Its `refusal` gives a request's status and headers, or None to serve it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as running:
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        url = f"http://127.0.0.1:{running.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(Path("hub").absolute()))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        running.refusal = lambda *_: None
        yield running
        running.shutdown()


def test_a_429_on_each_request_is_waited_out(hub):
    seen = set()
    hub.refusal = lambda *request: None if request in seen else seen.add(request) or BUSY
    assert {file.name: file.read_bytes() for file in locate("some/model").folder.iterdir()} == FILES


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        (BUSY, "too many requests.*Try later"),
        ((429, {"Retry-After": "86400"}), "too many requests.*Try later"),
        ((401, {"X-Error-Code": "GatedRepo"}), "gated. Accept its terms.*hf auth login"),
        ((401, {"X-Error-Code": "RepoNotFound"}), "no public model of that name"),
        ((404, {"X-Error-Code": "RevisionNotFound"}), "no such revision"),
    ],
)
def test_a_refusal_is_explained(hub, refusal, message):
    hub.refusal = lambda *_: refusal
    with pytest.raises(semshift.SemshiftError, match=message):
        locate("some/model")


def test_a_full_disk_is_not_blamed_on_the_connection(hub, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", full)
    with pytest.raises(semshift.SemshiftError, match=r"no room in .*hub\. Free some space"):
        locate("some/model")


def test_a_failed_download_of_the_default_model_names_the_bundled_one(hub, demo):
    hub.refusal = lambda *_: (503, {})
    with pytest.raises(semshift.SemshiftError, match="--model small") as raised:
        semshift.rank(["река"], db=demo)
    assert "another encoder" not in str(raised.value)
