"""A model from the hub is one commit's, whole, or an error. The hub here is a small local server."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlparse

import numpy as np
import pytest
from huggingface_hub import constants
from static_examples import TABLE, static_folder

from w2v_notes import SentenceEncoder

FIRST, SECOND, NAME = "a" * 40, "b" * 40, "maker/model"


class Hub(BaseHTTPRequestHandler):
    def answer(self):
        hub, parts = self.server, urlparse(self.path).path.strip("/").split("/")
        hub.asked.append(self.path)
        commit = next((part for part in parts if part in hub.commits), hub.main)
        files = hub.commits[commit]
        if parts[0] != "api":
            return (403, b"") if parts[-1] in hub.failing else (200, files[parts[-1]]), commit
        listing = [{"type": "file", "path": name, "size": len(files[name]), "oid": name} for name in files]
        return (200, json.dumps(listing if "tree" in parts else {"id": NAME, "sha": commit}).encode()), commit

    def do_GET(self):
        (status, body), commit = self.answer()
        self.send_response(status)
        headers = {
            "Content-Length": len(body),
            "X-Repo-Commit": commit,
            "ETag": hashlib.sha1(body).hexdigest(),
        }
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body * (self.command == "GET"))

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    folders = {FIRST: static_folder(tmp_path / "1"), SECOND: static_folder(tmp_path / "2", 2 * TABLE)}
    server.commits = {
        name: {path.name: path.read_bytes() for path in folders[name].iterdir()} for name in folders
    }
    server.main, server.failing, server.asked = FIRST, [], []
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.chdir(tmp_path)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown(), server.server_close()


def table(**options):
    return SentenceEncoder.from_pretrained(NAME, **options).vectors.matrix


def test_the_cache_comes_first_and_a_revision_chooses(hub):
    assert np.array_equal(table(), TABLE)
    hub.main, hub.asked = SECOND, []
    assert np.array_equal(table(), TABLE) and hub.asked == []
    assert np.array_equal(table(revision=SECOND), 2 * TABLE) and np.array_equal(table(), TABLE)
    assert np.array_equal(table(revision="main"), 2 * TABLE) and np.array_equal(table(), 2 * TABLE)


@pytest.mark.parametrize("file", ["config.json", "modules.json", "model.safetensors"])
def test_a_file_that_fails_is_an_error_and_the_retry_keeps_to_its_commit(hub, file):
    hub.failing = [file]
    for _ in range(2):
        with pytest.raises(OSError, match="did not give all of it"):
            table()
    hub.failing, hub.main = [], SECOND
    assert np.array_equal(table(), TABLE)


@pytest.mark.parametrize("name", ["1/merger", "merger", "./maker/model"])
def test_a_mistyped_folder_is_not_sent_to_the_hub(hub, name):
    with pytest.raises(FileNotFoundError, match="no such folder"):
        SentenceEncoder.from_pretrained(name)
    assert hub.asked == []
