"""From chosen sentences to a release, through the real programs that people use."""

import json
import shutil
import subprocess

import polars as pl
import pytest

import corpusforge

# Model-written Shahmukhi, with a word of each sentence that has an easier one.
PLACES = ["پنڈ", "شہر", "بزار", "سکول", "ہسپتال", "باغ"]
NEWS = [
    "حکومت نے {} وچ نویں سڑک دی تعمیر دا آغاز کر دتا اے۔",
    "کل شام نوں {} دے لوکاں نے صفائی مہم دا آغاز بڑے جوش نال کیتا۔",
    "استاداں نے {} دے بچیاں لئی کھیڈاں دے مقابلے دا آغاز سویرے کیتا۔",
    "کساناں نے {} دے نیڑے کنک دی واڈھی دا آغاز ایس ہفتے کیتا سی۔",
    "ڈاکٹراں دی اک ٹیم نے {} وچ مفت علاج دا آغاز پچھلے مہینے کیتا۔",
    "مالیاں نے {} اندر نویں بوٹے لاون دا آغاز بہار دے موسم وچ کیتا۔",
]


def test_shahmukhi_from_selection_to_release(tab, download, tmp_path):
    texts = [text.format(place) for text, place in zip(NEWS, PLACES, strict=True)]
    (tmp_path / "news.txt").write_text("\n".join(texts), encoding="utf-8")
    read = corpusforge.ingest(tmp_path / "news.txt", language="pnb", output=tmp_path / "read")
    chosen = corpusforge.select(read, count=4, output=tmp_path / "chosen")
    tasks = tmp_path / "tasks"
    corpusforge.annotate_export(
        chosen, task="write", people="Kestrel,Plover", overlap=2, format="html", output=tasks
    )

    for path in sorted(tasks.glob("*.html")):
        page = tab(path)
        page.keyboard.press("Enter")
        for _ in range(4):
            assert page.locator("textarea:focus:dir(rtl)").count() == 1
            page.keyboard.insert_text(page.inner_text("p.text").replace("آغاز", "مڈھ"))
            page.reload()
            for key in ("Enter", "5", "Enter"):
                page.keyboard.press(key)
        returned = download(page).parent

    written = corpusforge.annotate_import(
        chosen, [tasks, returned], license="CC0-1.0", output=tmp_path / "written"
    )
    report = corpusforge.annotate_report(written)
    assert report["operations"] == {"paraphrase": {"count": 8, "share": 1}}
    assert report["people"]["writer-2"] == {"assigned": 4, "answered": 4, "copy_rate": 0}

    table = tmp_path / "lexicon.tsv"
    assert corpusforge.lexicon(written, output=table)["entries"] == 1
    with table.open("a", encoding="utf-8") as edited:
        edited.write("مڈھ\tشروع\tsubstitution\t\t\t\tpnb\n")
    expanded = corpusforge.expand(written, lexicon=table, output=tmp_path / "expanded")
    assert expanded.rows == 12

    splits = {"train": 0.5, "test": 0.5}
    corpusforge.release(
        expanded, name="pnb", version="1.0.0", splits=splits, output=tmp_path / "out"
    )
    release = tmp_path / "out" / "pnb" / "1.0.0"
    rows = corpusforge.load(release)
    assert rows.filter(origin="written").height == 8  # the two writers' equal texts both stay
    assert rows.filter(origin="generated")["split"].unique().to_list() == ["train"]
    for path in release.rglob("*.*"):
        content = (
            str(pl.read_parquet(path).rows())
            if path.suffix == ".parquet"
            else path.read_text("utf-8")
        )
        assert "Kestrel" not in content and "Plover" not in content

    test = rows.filter(split="test", origin="written").unique("complex_id", maintain_order=True)
    (tmp_path / "system.txt").write_text("\n".join(test["simple"]), encoding="utf-8")
    assert corpusforge.evaluate(release, system=tmp_path / "system.txt")["bleu"] == pytest.approx(
        100
    )


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_workbooks_saved_again_by_libreoffice(export, sentences, forge, tmp_path):
    simple_of = {
        "=1+1 is a formula that evaluates to two.": "=1+1 gives two.",
        '"Quoted," she remarked; then she departed.': '"Quoted," she said. Then she left.',
        "+44 is the United Kingdom's dialling prefix.": "+44 is the UK's phone code.",
        NEWS[0].format("پنڈ"): "پنڈ وچ سڑک بن رہی اے۔",
    }
    dataset = sentences(list(simple_of))
    round = export(dataset, task="write", people="a,b", overlap=2)
    filled = []
    for person in "ab":
        sheet = round.sheet(person)
        assert sheet.book.active["B2"].data_type == "s"
        for row, cells in zip(sheet.rows, sheet.book.active.iter_rows(min_row=2), strict=True):
            cells[2].value, cells[2].data_type = simple_of[row["Sentence"]], "s"
        filled.append(tmp_path / f"{person}.xlsx")
        sheet.book.save(filled[-1])  # the sentences' cells are as export wrote them

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for path, form in zip(
        filled, ["xlsx", "csv:Text - txt - csv (StarCalc):59,34,76"], strict=True
    ):
        convert = ["--headless", "--convert-to", form, "--outdir", tmp_path / "back", path]
        subprocess.run(["soffice", profile, *convert], check=True, capture_output=True)

    done = forge("annotate", "import", dataset, round.folder, "back", "-o", "written", "--json")
    assert json.loads(done.stdout)["rows"] == 8
    rows = pl.read_parquet(tmp_path / "written" / "data")
    assert sorted(rows.select("complex", "simple").rows()) == sorted([*simple_of.items()] * 2)
