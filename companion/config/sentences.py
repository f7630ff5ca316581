"""Files of sentences: several ways to say each thing, which users rewrite or translate."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import Struct

from companion.config.document import Document, Keys, join_key
from companion.config.settings import convert, find_file
from companion.problems import MOST_PROBLEMS, BadInput, Problem

BLANK = re.compile(r"\{\s*thing\s*\}", re.IGNORECASE)
OTHERWISE = "otherwise"
LONGEST_SENTENCE = 500


class SentenceFile(Struct, frozen=True):
    format: int
    """The version of this file format: 1."""
    extends: tuple[str, ...] = ()
    """Files, shipped or your own, whose cases, variants and words this one changes."""
    cases: dict[str, Any] = {}
    """For each case, a list of two or more sentences, or a table of such lists by variant. The variant
    `otherwise` serves the rest. `{thing}` in a sentence stands for what is spoken of."""
    words: dict[str, str] = {}
    """How to say each thing. By default, its name with spaces for underscores."""


@dataclass(frozen=True)
class Phrasebook:
    cases: dict[str, dict[str, tuple[str, ...]]]
    words: dict[str, str]

    def sentences(self, case: str, variant: str = "") -> tuple[str, ...]:
        """Empty if the files have none for it."""
        variants = self.cases.get(case, {})
        return variants.get(variant) or variants.get(OTHERWISE, ())

    def fill(self, sentence: str, thing: str) -> str:
        word = self.words.get(thing) or thing.replace("_", " ")

        def spelt(blank: re.Match[str]) -> str:
            opens = re.search(r"(^|[.!?]\s+)[¡¿]?$", sentence[: blank.start()])
            return word[:1].upper() + word[1:] if opens else word

        return BLANK.sub(spelt, sentence)


def read_sentences(path: Path) -> Phrasebook:
    document = Document.extending(path, find_file)
    file = convert(document, (), SentenceFile)
    cases = {}
    problems: list[Problem] = []
    for case, entry in file.cases.items():
        cases[case] = variants = dict(entry) if isinstance(entry, dict) else {OTHERWISE: entry}
        for variant, listed in variants.items():
            keys: Keys = ("cases", case, variant) if isinstance(entry, dict) else ("cases", case)
            mistakes = [document.problem(keys, f'"{join_key(keys[1:])}" {why}') for why in _mistakes(listed)]
            variants[variant] = () if mistakes else _distinct(listed)
            problems += mistakes
            if len(problems) >= MOST_PROBLEMS:
                raise BadInput(*problems[:MOST_PROBLEMS])
    if problems:
        raise BadInput(*problems)
    return Phrasebook(cases, file.words)


def _distinct(sentences: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(sentence.split()) for sentence in sentences if sentence.strip()))


def _mistakes(listed: object) -> Iterator[str]:
    if not isinstance(listed, list) or not all(isinstance(sentence, str) for sentence in listed):
        yield 'must be a list of sentences, as in ["Hello!", "Good morning."].'
        return
    if len(_distinct(listed)) < 2:
        yield "needs two or more different sentences, so that none is said twice running."
    for sentence in listed:
        if len(sentence) > LONGEST_SENTENCE:
            yield f"has a sentence longer than the limit of {LONGEST_SENTENCE} characters."
        elif stray := re.search(r"\{[^{}]*\}|[{}]", BLANK.sub("", sentence)):
            yield f'has "{stray[0]}" in "{sentence}". The one blank is {{thing}}, in any language.'
