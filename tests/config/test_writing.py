import errno
import os
import stat

import pytest

from companion.config.writing import drafting
from companion.problems import BadInput


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "kept").write_text("old")

    def write_until_full():
        with drafting(path) as draft:
            draft.write_text("half of the n")
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(BadInput, match="kept: cannot be written: No space left"):
        write_until_full()
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"kept": "old"}


@pytest.mark.parametrize(
    ("before", "private", "after"), [(0o600, False, 0o600), (0o664, False, 0o664), (0o644, True, 0o600)]
)
def test_writing_a_file_again_shows_it_to_nobody_new(tmp_path, before, private, after):
    (path := tmp_path / "answers").touch()
    path.chmod(before)
    with drafting(path, private=private) as draft:
        draft.write_text("new")
        assert mode_of(draft) == 0o600
    assert (path.read_text(), mode_of(path)) == ("new", after)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        with drafting(pipe) as draft:
            draft.write_text("through")
        assert reader.read() == "through"
    assert pipe.is_fifo()
