from hypothesis import given
from hypothesis import strategies as st

from reviewapp.sheets.reading import grids_in

cells = st.sampled_from(["€1.234", "12 €", "£3", "Müller.pdf", "Société é", "“y”", "–", "5"])


@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=60),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_text_file_reads_the_same_in_every_encoding(rows, encoding):
    grid = next(grids_in("".join(f"{one},{other}\r\n" for one, other in rows).encode(encoding)))
    assert [tuple(row) for _, row in grid.rows] == rows
