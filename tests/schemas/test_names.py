from hypothesis import given
from hypothesis import strategies as st

from schemas.names import file_stem, name_key, unknown


def test_spelling_and_tags_do_not_change_a_name():
    assert name_key("Kh\u00e2rn the  Betrayer [Legends]") == name_key("kharn the betrayer")
    assert name_key("Von Ryan\u2019s Leapers") == name_key("Von Ryan's Leapers")


def test_names_in_other_scripts_stay_apart():
    assert name_key("\u041e\u0440\u043a") != name_key("\u042d\u043b\u044c\u0444")


def test_a_misspelt_name_gets_the_nearest():
    assert "did you mean heroscape?" in str(unknown("game", "heroscap", ["epic", "heroscape"]))
    assert "choose from epic" in str(unknown("game", "chess", ["epic"]))


@given(st.text())
def test_any_name_makes_a_safe_file_name(name):
    assert file_stem(name).replace("-", "").isalnum()
    assert file_stem(name).isascii()
