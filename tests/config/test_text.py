import os

import pytest

from companion import BadInput
from companion.config.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ['summary="ÀÉ"\n', "file\n£5.csv\n", "# coding: cp1252 café\n", "m/s²", ""])
def test_a_short_text_is_never_taken_for_another_encoding(tmp_path, text, encoding):
    (path := tmp_path / "text").write_bytes(text.encode(encoding))
    assert read_text(path, limit_mb=1) == text


def test_a_huge_or_endless_file_is_refused(tmp_path):
    (path := tmp_path / "huge").touch()
    os.truncate(path, 10**11)
    for source in (path, tmp_path / "/dev/zero"):
        with pytest.raises(BadInput, match="larger than the limit of 2 MB"):
            read_text(source, limit_mb=2)
