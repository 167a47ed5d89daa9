import os

import pytest

from joey.errors import InputError
from joey.files import naming, whole_file


@pytest.mark.parametrize(
    ("place", "text"), [((), "bad"), (("a.c",), "a.c: bad"), (("a.c", 3, 9), "a.c:3:9: bad")]
)
def test_an_error_gives_as_much_of_its_place_as_is_known(place, text):
    assert str(InputError("bad", *place)) == text


def test_a_failed_write_names_the_file_that_was_asked_for(tmp_path):
    path = tmp_path / "no" / "out.png"
    with pytest.raises(FileNotFoundError) as raised, whole_file(path):
        pass
    assert raised.value.filename == str(path)


def test_an_error_about_another_file_keeps_its_name(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"in\.png"), naming("out.png"):
        (tmp_path / "in.png").read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "private").touch(0o600)
    with whole_file(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "kept").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop root
    with pytest.raises(PermissionError, match="kept"), whole_file(path):
        pass
    assert path.read_bytes() == b"old"
