import pytest

from companion import BadInput
from companion.assembly import assemble
from companion.config.profile import load_profile

CLEAN = "time,sensor,value\n1.5,touch.head,1\n2,touch.head,0\n3,speech,olá señor\n4,rfid,toy\n5,rfid,\n"
SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "semicolons": CLEAN.replace(",", ";").replace("1.5", "1,5").encode(),
    "quoted decimal comma": CLEAN.replace("1.5", '"1,5"').encode(),
    "capitals and spaces": CLEAN.replace("time,sensor", " Time , SENSOR")
    .replace("touch.h", " Touch.H")
    .encode(),
    "title and blank rows": f"My scenario, version 2\n\n{CLEAN}".replace("\n3", "\n,,\n\n3").encode(),
    "truth values": CLEAN.replace("head,1", "head,TRUE").replace("head,0", "head,FALSE").encode(),
    "three decimals": CLEAN.replace("head,1", "head,1.000").replace("head,0", 'head,"0,000"').encode(),
    "a clock": CLEAN.replace("\n3,", "\n00:00:03,").encode(),
    "accents as macOS stores them": CLEAN.replace("á", "a\u0301").encode(),
    "addressed": CLEAN.replace(",rfid", ",pet/rfid").encode(),
    "reordered": (
        "note,value,sensor,time\na,,rfid,5\nb,toy,rfid,4\n"
        ",olá señor,speech,3\n,0,touch.head,2\n,1,touch.head,1.5"
    ).encode(),
}


@pytest.fixture(scope="module")
def pet():
    return assemble(load_profile("pet"))


@pytest.mark.parametrize("way", SAVED)
def test_a_scenario_loads_however_it_was_saved(pet, tmp_path, way):
    (path := tmp_path / "saved.csv").write_bytes(SAVED[way])
    assert [cue[:3] for cue in pet.scenario(path)] == [
        (1.5, "touch.head", True),
        (2, "touch.head", False),
        (3, "speech", "olá señor"),
        (4, "rfid", "toy"),
        (5, "rfid", ""),
    ]


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("1,touch.haed,1", 'Did you mean "touch.head"?'),
        ("1,head,1", 'Did you mean "touch.head"?'),
        ("soon,touch.head,1", '"soon" is not a time'),
        ("-1,touch.head,1", "not between 0 and ten years"),
        ("nan,touch.head,1", "is not a time"),
        ("1,touch.head,2", "Write 1 or 0"),
        ("1,5,touch.head,1", "decimal comma"),
        ('"1,500",touch.head,1', "ambiguous"),
        ("1,wizard.express,pley", 'Did you mean "play"?'),
        ("1,mini/rfid,toy", 'no robot is called "mini"'),
        ('1,speech,"hello', "quotation marks"),
    ],
)
def test_a_bad_row_is_named_with_its_line_and_mend(pet, tmp_path, row, complaint):
    (path := tmp_path / "bad.csv").write_text(f"time,sensor,value\n\n{row}\n")
    with pytest.raises(BadInput) as refusal:
        pet.scenario(path)
    assert str(refusal.value).startswith(f"{path}:3: ")
    assert complaint in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"time,sensro,value\n", "sensro"), (b"PK\x03\x04\x00\x00\x08\x00\x81\x8d", "CSV"), (b"", "header row")],
)
def test_a_file_that_is_no_scenario_is_refused(pet, tmp_path, content, complaint):
    (path := tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(BadInput, match=complaint):
        pet.scenario(path)
