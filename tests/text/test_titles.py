import pytest

from corpusforge.dataset.errors import ForgeError
from corpusforge.text.titles import read_document_pairs

PAIRS = [("Felis, the genus", "Cat"), ("1984", "Nineteen")]


@pytest.mark.parametrize(
    "text",
    [
        "Felis, the genus\tCat\n1984\tNineteen\n1984\tNineteen\n",
        'Simple Title,Complex Title,note\nCat,"Felis, the genus",\nNineteen,1984,year\n',
        "\ufeffTitles;\r\n\r\ncomplex;simple\r\nFelis, the genus;Cat\r\n1984;Nineteen",
    ],
)
def test_a_header_is_optional(tmp_path, text):
    (tmp_path / "titles.csv").write_bytes(text.encode())
    assert read_document_pairs(tmp_path / "titles.csv").rows() == PAIRS


@pytest.mark.parametrize(
    ("text", "message"), [("a,b,c\nd,e,f\n", "3 columns"), ("complex,simple\na,\n", "line 2")]
)
def test_mistakes(tmp_path, text, message):
    (tmp_path / "titles.csv").write_text(text)
    with pytest.raises(ForgeError, match=message):
        read_document_pairs(tmp_path / "titles.csv")
