import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from catalog.text import tidy, tidy_column


@given(st.lists(st.text("ae\u0301 \t\n\xa0\u2019\u2212\u200b\x1b\u3000=\x85"), min_size=1))
def test_cells_and_columns_are_tidied_alike_and_only_once(texts):
    column = pl.DataFrame({"text": texts}).select(tidy_column(pl.col("text")))["text"]
    assert column.to_list() == [tidy(text) or None for text in texts]
    assert [tidy(tidy(text)) for text in texts] == [tidy(text) for text in texts]
