"""Word vectors, packed as their makers publish them."""

import gzip
import hashlib
import struct
import zipfile

import numpy as np
import pytest

from protocol_study.data import vectors
from protocol_study.data.files import Folders, file_sha256
from protocol_study.data.tokens import build_vocabulary, tokenise
from protocol_study.toolkit.errors import InputError

TEXT = b"good 1 2\nfilm 3 4\n"


@pytest.fixture
def folders(tmp_path):
    return Folders(tmp_path, tmp_path / "cache")


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def embed(path, folders, **options):
    tokens = tokenise(["good good film"], "published")
    return vectors.file_embedding(
        path, tokens, build_vocabulary(tokens, np.arange(1)), folders, **options
    )


def test_the_hubs_glove_is_stanfords_with_one_more_line(folders, monkeypatch):
    stanford, hub = hashlib.sha256(TEXT).hexdigest(), TEXT + b"<unk> 9 9\n"
    monkeypatch.setattr(vectors, "GLOVE_TEXT_SHA256", stanford)
    path = zipped(folders.data / "glove.6B.zip", {"glove.6B.50d.txt": "", vectors.GLOVE_TEXT: hub})
    found = embed(vectors.find_glove(folders), folders, glove=True)
    assert found.matrix[2:].tolist() == [[1, 2], [3, 4]]
    assert found.source == {"file": path.name, "sha256": stanford, "stanford_file": True}
    # Named by its path it is the user's own file, and their trials keep their hashes.
    assert embed(path, folders).source["sha256"] == hashlib.sha256(hub).hexdigest()

    zipped(path, {vectors.GLOVE_TEXT: hub.replace(b"3", b"33")})
    with pytest.raises(InputError, match="not Stanford's"):
        vectors.find_glove(folders)
    monkeypatch.setattr(vectors, "HUB_GLOVE_SHA256", file_sha256(path))
    assert vectors.find_glove(folders) == path


@pytest.mark.parametrize("beside", [{}, {"README.txt": "", "__MACOSX/._wiki.vec": "\0"}])
def test_a_zipped_vec_file_is_read(folders, beside):
    path = zipped(folders.data / "wiki.vec.zip", {"wiki.vec": b"2 2\n" + TEXT, **beside})
    assert embed(path, folders).matrix[2:].tolist() == [[1, 2], [3, 4]]


def test_an_archive_of_several_is_refused_with_their_names(folders):
    path = zipped(folders.data / "twitter.zip", {"25d.txt": TEXT, "50d.txt": TEXT})
    with pytest.raises(InputError, match=r"25d.txt, 50d.txt\). Unpack"):
        embed(path, folders)


WORD2VEC = b"1 2\ngood " + struct.pack("<2f", 0.3, -0.7) + b"\n"
FASTTEXT = struct.pack("<4i", 793712314, 12, 300, 5)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.bin", WORD2VEC), ("a.bin.gz", gzip.compress(WORD2VEC, mtime=0)), ("model", FASTTEXT)],
)
def test_binary_vectors_are_refused_with_the_way_to_their_text(folders, name, content):
    (folders.data / name).write_bytes(content)
    with pytest.raises(InputError, match=r"binary file.*\.vec.*gensim"):
        embed(folders.data / name, folders)
