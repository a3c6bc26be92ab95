"""Downloads, against a server on loopback."""

import hashlib
import io
import os
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from protocol_study.data import corpora, sources, vectors
from protocol_study.data.download import Remote, fetch
from protocol_study.data.files import Folders
from protocol_study.toolkit.errors import InputError

CONTENT = b"the whole file\n" * 50_000


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def folders(tmp_path):
    (tmp_path / "data").mkdir()
    return Folders(tmp_path / "data", tmp_path / "cache")


@pytest.fixture
def serve(monkeypatch):
    """Serve `content`, after one response for each of `faults`. Returns a `Remote` for it."""
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    state = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fault, content = state["faults"].pop(0) if state["faults"] else "", state["content"]
            serve.requests += 1
            serve.asked.append(asked := self.headers.get("Range"))
            status = 503 if fault == "busy" else 200
            if asked and status == 200 and fault != "no ranges":
                content = content[int(asked.removeprefix("bytes=").removesuffix("-")) :]
                status = 206 if content else 416
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"cut": content[:100_000], "wrong": content[::-1]}.get(fault, content))

        def log_message(self, *arguments):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def serve(content=CONTENT, faults=(), name="file.txt"):
        state.update(content=content, faults=list(faults))
        return Remote(name, f"http://127.0.0.1:{server.server_port}/file", sha256(content))

    serve.requests, serve.asked = 0, []
    yield serve
    server.shutdown()
    server.server_close()


def test_a_download_shows_progress_and_happens_once(serve, folders, capsys):
    remote = serve(name="a folder/file.txt")
    assert fetch(remote, folders).read_bytes() == CONTENT
    assert "100%" in capsys.readouterr().err
    assert fetch(remote, folders).read_bytes() == CONTENT
    assert serve.requests == 1
    assert not any(folders.data.iterdir())


def test_each_kind_of_fault_is_retried(serve, folders):
    assert fetch(serve(faults=["busy", "cut", "wrong"]), folders).read_bytes() == CONTENT
    assert serve.requests == 4


@pytest.mark.parametrize(("fault", "cause"), [("busy", "503"), ("wrong", "checksum")])
def test_a_broken_download_leaves_nothing_behind(serve, folders, fault, cause):
    remote = serve(faults=[fault] * 4)
    with pytest.raises(InputError, match=f"file.txt is not in .*{cause}.*PROTOCOL_STUDY_DATA"):
        fetch(remote, folders)
    assert not [path for path in (folders.cache / "downloads").iterdir() if path.stat().st_size]
    assert fetch(remote, folders).read_bytes() == CONTENT


@pytest.mark.parametrize("then", ["", "no ranges"])
def test_a_cut_download_goes_on_where_it_stopped_even_in_a_later_run(serve, folders, then):
    remote = serve(faults=["cut"] * 4 + [then])
    with pytest.raises(InputError, match="same command"):
        fetch(remote, folders)
    assert fetch(remote, folders).read_bytes() == CONTENT
    starts = [int(asked[6:-1]) for asked in serve.asked[1:]]
    assert serve.asked[0] is None and starts == sorted(set(starts)) and len(starts) == 4
    assert not list(folders.cache.rglob("*.partial"))


@pytest.mark.parametrize("kept", [CONTENT, CONTENT * 2, b"another file"], ids=len)
def test_whatever_an_earlier_run_left_gives_the_right_file(serve, folders, kept):
    remote = serve()
    (folders.cache / "downloads").mkdir(parents=True)
    (folders.cache / f"downloads/.{remote.sha256[:16]}.partial").write_bytes(kept)
    assert fetch(remote, folders).read_bytes() == CONTENT


def test_other_users_can_read_a_download_and_need_no_lock(serve, folders, monkeypatch):
    before = os.umask(0o022)
    try:
        path = fetch(remote := serve(), folders)
    finally:
        os.umask(before)
    assert path.stat().st_mode & 0o777 == 0o644
    monkeypatch.setattr("protocol_study.data.download.FileLock", pytest.fail)
    assert fetch(remote, folders) == path


def test_a_download_damaged_later_is_replaced(serve, folders):
    remote = serve()
    fetch(remote, folders).write_bytes(CONTENT[:10])
    assert fetch(remote, folders).read_bytes() == CONTENT


def imdb_archive():
    files = {"train/unsup/0_0.txt": "unlabelled", "train/urls_unsup.txt": "tt9"}
    for part in ("test", "train"):
        for label in ("pos", "neg"):
            files[f"{part}/urls_{label}.txt"] = "".join(f"title/tt{n}/\n" for n in range(11))
            files |= {f"{part}/{label}/{n}_7.txt": f"{label}\x85{n}" for n in (10, 2)}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"aclImdb/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def test_imdb_is_downloaded_and_read_in_its_declared_order(serve, folders, monkeypatch):
    monkeypatch.setattr(sources, "IMDB", serve(imdb_archive(), name=sources.IMDB.name))
    corpus = sources.read_imdb(folders)
    assert corpus.ids[:3] == ["train/neg/2", "train/neg/10", "train/pos/2"]
    assert corpus.parts == ["train"] * 4 + ["test"] * 4
    assert corpus.texts[1] == "neg\x8510"
    assert corpus.groups[:2] == ["tt2", "tt10"]


def test_an_unpacked_imdb_reads_the_same(folders, tmp_path):
    (folders.data / sources.IMDB.name).write_bytes(imdb_archive())
    with tarfile.open(folders.data / sources.IMDB.name) as archive:
        archive.extraction_filter = lambda member, path: member  # we made it
        archive.extractall(tmp_path / "unpacked")
    assert sources.read_imdb(replace(folders, data=tmp_path / "unpacked")) == sources.read_imdb(
        folders
    )


@pytest.mark.parametrize(
    ("kept", "message"), [(None, "8 rows .* instead of 50,000.*f31081ad"), (150, "cannot be read")]
)
def test_another_corpus_under_imdbs_name_is_refused(folders, kept, message):
    (folders.data / sources.IMDB.name).write_bytes(imdb_archive()[:kept])
    with pytest.raises(InputError, match=message):
        corpora.load_corpus("imdb", folders)
    assert not list(folders.cache.rglob("*.npz"))


def test_glove_is_downloaded_and_its_member_checked(serve, folders, monkeypatch):
    text, packed = b"good 1 2\n", io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("glove.6B.50d.txt", b"good 1\n")
        archive.writestr(vectors.GLOVE_TEXT, text)
    monkeypatch.setattr(vectors, "GLOVE", serve(packed.getvalue(), name=vectors.GLOVE.name))
    with pytest.raises(InputError, match=f"not Stanford's .* {sha256(text)}"):
        vectors.find_glove(folders)
    monkeypatch.setattr(vectors, "GLOVE_TEXT_SHA256", sha256(text))
    assert vectors.find_glove(folders).name == "glove.6B.zip"


def test_missing_glove_is_an_error_and_not_a_substitute(serve, folders, monkeypatch):
    monkeypatch.setattr(vectors, "GLOVE", serve(faults=["busy"] * 4, name=vectors.GLOVE.name))
    with pytest.raises(InputError, match="glove.6B.zip is not in"):
        vectors.find_glove(folders)
