"""Finds the columns of a questionnaire that say who somebody is. Survey tools add several unasked."""

import re
from collections.abc import Iterable

HEADING = re.compile(
    r"(what is |(please )?(enter|give) )?((your|participant( s)?|respondent|recipient) ?)?("
    r"((first|last|full|given|family|sur|user) ?)?name|e ?mail( ?address)?|((home|postal|street) )?address"
    r"|((tele|mobile )?phone|mobile)( ?number)?|date of birth|birth ?date|ip ?addr(ess)?"
    r"|(location ?)?(latitude|longitude)|external ?(data ?)?reference|prolific ?p?id|worker ?id)"
)
CELL = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)+|\d{1,3}(\.\d{1,3}){3}")  # an e-mail or IP address
LONGEST = 254  # of an e-mail address


def identifies(heading: str, cells: Iterable[str]) -> bool:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*", "", heading[:LONGEST])))
    return bool(HEADING.fullmatch(words)) or any(CELL.fullmatch(cell[:LONGEST]) for cell in set(cells))
