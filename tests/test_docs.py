"""The guides are run, every other page's commands are parsed, and every link is followed."""

import bz2
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from typer.main import get_command

from corpusforge.cli import build_app
from corpusforge.dataset.package import bundled

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "releases/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SMALL_ENCODER = ["--encoder", "sentence-transformers/all-MiniLM-L6-v2"]


def blocks(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```(\w*)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("forge ")]


def python(code, folder, **environment):
    environment = os.environ | {"HF_DATASETS_CACHE": str(folder / "datasets")} | environment
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def follow(page, forge, folder, after=lambda words: None):
    """Do as the page says, with a small encoder in place of the default."""
    for kind, block in blocks(page):
        if kind == "python":
            python(block, folder)
        for words in commands(block) if kind == "sh" else []:
            forge(*words, *(SMALL_ENCODER if words[0] == "align" else []))
            after(words)


def test_the_wikipedia_guide_and_then_the_loading_guide(forge, tmp_path):
    for side, name in (("simple", "simplewiki"), ("complex", "enwiki")):
        dump = (bundled("pipelines") / f"demo/{side}.xml").read_bytes()
        (tmp_path / f"{name}.xml.bz2").write_bytes(bz2.compress(dump))
    follow("docs/guides/wikipedia.md", forge, tmp_path)
    follow("docs/guides/loading.md", forge, tmp_path)
    first, second = (
        pl.read_parquet(tmp_path / f"releases/simplewiki/{version}/data")
        for version in ("1.0.0", "2.0.0")
    )
    assert len(first) > len(second) > 20


def test_the_guide_for_a_language_with_no_simple_source(forge, tmp_path):
    places = ["کابل", "کندهار", "هرات", "خوست", "غزني", "لغمان", "کونړ", "بلخ", "زابل", "فراه"]
    stories = [
        "په {0} کې د ښوونځي نوې ودانۍ، چې ډېر وخت پرې کار روان و، نن پرانیستل شوه.",
        "د {0} بزګران وايي چې سږکال یې د غنمو حاصلات تر پخوا ښه دي.",
        "سخت باران په {0} کې لارې بندې کړې او مسافر تر سهاره پاتې شول.",
    ]
    rows = [(f"{n}", story.format(place)) for n, place in enumerate(places) for story in stories]
    pl.DataFrame(rows, ["title", "text"], orient="row").write_csv(tmp_path / "news.csv")

    def write_simplifications(words):
        if words[:2] != ["annotate", "export"]:
            return
        (tmp_path / "returned").mkdir()
        for path in (tmp_path / "tasks/write").glob("*.xlsx"):
            book = openpyxl.load_workbook(path)
            header, *items = book.worksheets[0].iter_rows()
            answer = [cell.value.lower() for cell in header].index("simplification")
            for row in items:
                row[answer].value = " ".join(row[answer - 1].value.split()[:8]) + "."
            book.save(tmp_path / "returned" / path.name)

    follow("docs/guides/no-simple-source.md", forge, tmp_path, write_simplifications)
    assert (tmp_path / "phrase.txt").read_text(encoding="utf-8").strip()


def test_the_demo_runs_from_a_wheel_and_prints_what_the_readme_shows(forge, tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert str(tmp_path) in python("import corpusforge; print(corpusforge.__file__)", tmp_path)
    printed = forge("run", "demo").stdout
    (shown,) = (block for kind, block in blocks("README.md") if kind == "text")
    # Another processor may round a score the other way, and so change the count and the sample.
    rows = pl.read_parquet(tmp_path / "releases/demo/1.0.0/data")
    for line in shown.splitlines():
        side, _, text = line.partition("  ")
        if side in ("complex", "simple"):
            assert text.strip() in rows[side]
        elif line != "...":
            assert re.sub(r"\d+ pairs", f"{len(rows)} pairs", line) in printed


def test_the_extensions_work_as_described(tmp_path):
    package = shutil.copytree(ROOT / "corpusforge", tmp_path / "corpusforge")
    for _, block in blocks("docs/extending.md"):
        if named := re.match(r"# (corpusforge/\S+)", block):
            (tmp_path / named[1]).write_text(block, encoding="utf-8")
        else:
            with (package / "steps/filter/shapes.py").open("a", encoding="utf-8") as shapes:
                shapes.write(f"SHAPES |= {{{block}}}")
    (tmp_path / "film.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nWho? It is (only) me.\n")
    script = """
import corpusforge as forge
from corpusforge.text.languages import language
forge.ingest("film.srt", language="en", output="a")
forge.filter("a", drop="questions", output="b")
forge.simplify("b", with_="no-brackets", output="c.txt")
print(open("c.txt").read(), language("sd").name)
"""
    assert python(script, tmp_path).split("\n") == ["It is me.", " Sindhi", ""]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_commands_parse_and_links_lead_somewhere(page):
    for words in (words for _, block in blocks(page) for words in commands(block)):
        command, rest = get_command(build_app(words)), list(words)
        while hasattr(command, "commands"):
            command = command.commands[rest.pop(0)]
        command.make_context("forge", rest)
    for target, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
