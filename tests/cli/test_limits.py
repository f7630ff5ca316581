import pytest

from benchmarks.limits import CASES, refusal

MOST_MB = 200


@pytest.mark.parametrize(
    ("file", "case"),
    [
        ("scenario.csv", "an endless pipe"),
        ("profile.toml", "a key of 300,000 parts"),
        ("tree.xml", "10^30 nodes by subtrees"),
        ("map.yaml", "10^30 items by aliases"),
        ("weights.npz", "/dev/zero"),
        ("predictions.npz", "claims 720 GB"),
        ("memory.json", "lists 1,000,000 deep"),
    ],
)
def test_a_file_past_a_limit_is_refused_in_little_memory(file, case):
    assert refusal(file, *CASES[file][case]).megabytes < MOST_MB
