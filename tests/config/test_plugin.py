import os
import sys

from companion.config.plugin import load_module


def test_an_edit_that_keeps_a_files_size_and_time_is_what_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for number in (1, 2):
        (path := tmp_path / "mine.py").write_text(f"NUMBER = {number}")
        os.utime(path, (1000, 1000))
        assert number == load_module(path).NUMBER
