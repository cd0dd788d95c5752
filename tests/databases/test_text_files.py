import pytest

from toolproof_databases.errors import ToolproofError
from toolproof_databases.text_files import decode, read_text

TEXTS = [
    "",
    "café",
    "Vendée",
    "piñata",
    "id,name\n1,Zoë \n",
    "€5 – “x”",
    '{"a":"§§±±¶¶"}',
    "\x1b[0m\x01 a terminal's colours",
    "####$$$%%%^^^&&&é",
    "x" * 100_001 + "é",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_back_however_short_or_unlike_prose(encoding):
    assert [decode(text.encode(encoding)) for text in TEXTS] == TEXTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["name,town\nZoë,Köln\n", "имя,город\nИван,Москва\n", '{"answer": "太郎"}\n'])
def test_unicode_is_recognised(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Иван", "windows-1251"), ("Иван", "KOI8-R"), ("Łódź", "latin2"), ("Zoë", "latin-1"), ("太郎、花子", "sjis")],
)
def test_a_given_encoding_is_used_for_all_that_is_not_unicode(text, encoding):
    assert decode(text.encode(encoding), encoding) == decode(text.encode(), encoding) == text
    with pytest.raises(UnicodeError):
        decode(text.encode(encoding), "utf-8")


@pytest.mark.parametrize(("content", "encoding"), [(b"caf\xe9 \x81", None), (b"caf\xe9", "palmos")])
def test_text_that_cannot_be_read_names_its_file(tmp_path, content, encoding):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(ToolproofError, match=r"a\.txt: this is not text in a known encoding"):
        read_text(tmp_path / "a.txt", encoding)
