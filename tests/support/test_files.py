"""A file is written whole, where the user said, and as any other program would leave it."""

import errno
import os
from pathlib import Path

import pytest

from cartlib.support.files import unused_name, write_together, write_whole
from cartlib.support.language import speaking


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    assert write_whole("~/tree.png", b"new") == tmp_path / "tree.png"
    assert (tmp_path / "tree.png").read_bytes() == b"new"
    assert unused_name("~/tree.png") == tmp_path / "tree-2.png"


@pytest.mark.usefixtures("symbolic_links")
def test_a_link_stays_and_its_file_gets_the_content(tmp_path):
    link, real = tmp_path / "link.png", tmp_path / "real.png"
    link.symlink_to(real)
    assert unused_name(link).name == "link-2.png"
    for content in b"first", b"second":
        assert write_whole(link, content) == link
        assert link.is_symlink() and real.read_bytes() == content


def test_a_failure_names_the_file_that_was_asked_for(tmp_path, monkeypatch):
    def refuse(draft, target):
        raise PermissionError(errno.EACCES, "Permission denied", str(draft))

    path = write_whole(tmp_path / "tree.png", b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError) as caught:
        write_whole(path, b"new")
    assert str(caught.value) == f"Cannot write {path}: Permission denied."
    assert os.listdir(tmp_path) == ["tree.png"] and path.read_bytes() == b"old"


def test_the_file_may_be_opened_by_whoever_may_open_its_neighbours(tmp_path):
    path = write_whole(tmp_path / "tree.png", b"new")
    (tmp_path / "plain.png").write_bytes(b"new")
    assert path.stat().st_mode == (tmp_path / "plain.png").stat().st_mode


def test_a_set_of_files_changes_together_or_not_at_all(tmp_path):
    (first := tmp_path / "first").write_bytes(b"old")
    with pytest.raises(FileNotFoundError, match="second"):
        write_together({first: b"new", tmp_path / "gone" / "second": b"new"})
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_refusal_is_in_the_readers_language(tmp_path):
    with speaking("zh"), pytest.raises(FileNotFoundError, match="无法写入.*不存在"):
        write_whole(tmp_path / "absent" / "tree.png", b"new")
