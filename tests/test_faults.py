"""Each step that writes meets each fault at a seeded moment. It must stop with a clear message, if
it can speak at all, leave nothing that looks finished, and then resume to the very same bytes.

FORGE_FAULT_ROUNDS=20 tries more moments, and more steps.
"""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import corpusforge
from corpusforge.dataset.digests import checksums
from corpusforge.dataset.package import bundled
from tests.datasets_by_hand import write_frame

ROUNDS = int(os.environ.get("FORGE_FAULT_ROUNDS", 1))
STEPS = {
    "ingest": "ingest inputs/dumps/complex.xml --matching inputs/simple",
    "filter": "filter inputs/complex --min-words 12",
    "select": "select inputs/complex --count 20",
    "align": "align inputs/complex inputs/simple --encoder none",
    "mine": "align inputs/complex inputs/simple --encoder none --pair-by none",
    "classify": "classify inputs/pairs",
    "dedupe": "dedupe inputs/pairs",
    "release": "release inputs/pairs --name corpus --version 1.0.0",
    "lexicon": "lexicon inputs/pairs --min-count 1",
    "simplify": "simplify inputs/pairs --with truncate",
    "annotate": "annotate export inputs/pairs --task rate --people 2 --format html",
}
if ROUNDS > 1:  # slower, and with no way of writing of their own
    STEPS |= {
        "expand": "expand inputs/pairs --lexicon inputs/words.tsv",
        "import": "annotate import inputs/pairs inputs/tasks inputs/answers.csv",
        "phrase": "train phrase inputs/pairs",
        "classifier": "train classifier inputs/labels.csv --folds 2",
        "aligner": "train aligner inputs/gold.jsonl --encoder none --folds 0",
    }
OUTPUTS = {"release": "out/corpus/1.0.0", "lexicon": "out.tsv"}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The demo's wikis, in several shards each."""
    folder, whole = tmp_path_factory.mktemp("inputs"), tmp_path_factory.mktemp("whole")
    dumps = shutil.copytree(bundled("pipelines") / "demo", folder / "dumps")
    for side in ("complex", "simple"):
        corpusforge.ingest(dumps / f"{side}.xml", output=whole / side)
        shutil.copytree(whole / side, folder / side)
    pairs = corpusforge.align(
        whole / "complex", whole / "simple", encoder="none", output=whole / "p"
    )
    write_frame(folder / "pairs", pairs.read(), shard_rows=20)

    rows = pairs.read().select("complex", "simple", "language")
    (folder / "words.tsv").write_text("complex\tsimple\nlarge\tbig\n")
    rows.with_columns(longer=pl.col("simple").str.len_chars() > 60).write_csv(folder / "labels.csv")
    gold = rows.group_by(id=pl.int_range(pl.len()) // 8).agg(
        "complex", "simple", pl.first("language")
    )
    links = [[[n, n] for n in range(len(texts))] for texts in gold["simple"]]
    gold.with_columns(links=pl.Series(links)).write_ndjson(folder / "gold.jsonl")
    corpusforge.annotate_export(folder / "pairs", task="write", output=folder / "tasks")
    sheet = pl.read_excel(next((folder / "tasks").glob("*.xlsx")))
    answer = next(name for name in sheet.columns if name.lower() == "simplification")
    original = sheet.columns[sheet.columns.index(answer) - 1]
    sheet.with_columns(pl.col(original).alias(answer)).write_csv(folder / "answers.csv")
    return folder


class Trial:
    def __init__(self, step, folder, inputs):
        self.folder, self.inputs = folder, inputs
        self.output = folder / OUTPUTS.get(step, "out")
        written = self.output.relative_to(folder).parts[0]
        self.words = [*STEPS[step].split(), "-o", written, "--workers", "1"]
        self.restore_inputs()

    def restore_inputs(self):
        shutil.copytree(self.inputs, self.folder / "inputs", dirs_exist_ok=True)

    def start(self, fault="kill", moment=0):
        command = [sys.executable, Path(__file__).with_name("faulty_forge.py"), fault, str(moment)]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*command, *self.words], cwd=self.folder, **pipes)

    def run(self, *fault):
        return finish(self.start(*fault))

    def written(self):
        return checksums(self.output) if self.output.exists() else None


def finish(process):
    said = process.communicate()[1]
    assert "Traceback" not in said, said
    return process.returncode, said


@pytest.mark.parametrize("step", STEPS)
def test_faults_end_in_a_message_and_a_correct_resume(step, inputs, tmp_path):
    unbroken = Trial(step, tmp_path / "unbroken", inputs)
    status, said = unbroken.run()
    assert status == 0, said
    changes, expected = int(said.split()[-1]), unbroken.written()

    for number in range(ROUNDS):
        chance, trial = (
            random.Random(f"{step} {number}"),
            Trial(step, tmp_path / f"{number}", inputs),
        )
        faults = ["kill", "interrupt", "full_disk", "deleted_input"]
        # One after another on the same folder, so that resuming meets faults too.
        for fault in chance.sample(faults, len(faults)):
            moment = chance.randint(1, changes)
            status, said = trial.run(fault, moment)
            assert trial.written() in (None, expected), (fault, moment)
            if status and fault != "kill":
                assert "Error: " in said or "Interrupted" in said, (fault, moment, said)
            trial.restore_inputs()
            if trial.written():
                shutil.rmtree(trial.output) if trial.output.is_dir() else trial.output.unlink()
            if leftovers := sorted(trial.folder.glob("**/.*.partial/work/**/*.*")):
                corrupt = chance.choice([path for path in leftovers if path.is_file()] or [None])
                if corrupt:
                    corrupt.write_bytes(corrupt.read_bytes()[:-7])

        # Two runs at once: one may be told to wait, and the folder is right either way.
        results = [finish(process) for process in [trial.start(), trial.start()]]
        assert any(status == 0 for status, _ in results), results
        assert all(status == 0 or "Another run" in said for status, said in results), results
        assert trial.written() == expected


def test_a_real_limit_on_disk_space_is_explained(inputs, tmp_path):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-m", "corpusforge", "classify", inputs / "pairs", "-o", "out"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert done.returncode == 1
    assert "Free some space" in done.stderr
    assert not (tmp_path / "out").exists()


def test_inputs_are_only_ever_read(inputs, tmp_path):
    trial = Trial("align", tmp_path, inputs)
    files = sorted((tmp_path / "inputs").rglob("*"))
    for path in files:
        path.chmod(0o555 if path.is_dir() else 0o444)
    before = [(path, path.stat().st_mtime_ns) for path in files]
    assert trial.run()[0] == 0
    assert [(p, p.stat().st_mtime_ns) for p in sorted((tmp_path / "inputs").rglob("*"))] == before
