import re
from pathlib import Path

from catalog.heroscape.glossary import parse_powers
from schemas.heroscape import POWERS
from schemas.tables import choices_of

PAGE = Path(__file__).parents[3] / "docs" / "heroscape-data.md"


def test_the_manuals_examples_are_understood_and_cover_every_kind():
    tables = PAGE.read_text("utf-8").partition("## Powers")[2].partition("## Editing")[0]
    cells = re.findall(r"^\| (`.*?) \|", tables, re.MULTILINE)
    examples = [example for cell in cells for example in re.findall(r"`(.*?)`", cell)]
    kinds = {}
    for example in examples:
        [(_, effect)] = parse_powers(example, {})
        kinds[example] = effect.kind
    assert [example for example in kinds if kinds[example] == "unknown"] == ["Inspiring Speech"]
    assert set(kinds.values()) == set(choices_of(POWERS.columns["kind"]))
