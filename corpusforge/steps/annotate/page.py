"""A batch as one HTML file. It holds codes and texts, but no name and no condition."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from corpusforge.dataset.digests import digest
from corpusforge.quality.pages import render
from corpusforge.steps.annotate.forms import Form
from corpusforge.steps.annotate.study import Assignment
from corpusforge.text.languages import language

_TEMPLATE = Path(__file__).parent / "templates" / "task.html"


def write_page(path: Path, form: Form, batch: Sequence[Assignment]) -> None:
    items = [
        {
            "id": each.code,
            "texts": dict(zip(form.texts, each.question.shown(form.task), strict=True)),
            "language": each.question.language,
            "direction": "rtl" if language(each.question.language).rtl else "auto",
        }
        for each in batch
    ]
    fields = [asdict(field) for field in form.fields]
    data = {
        "items": items,
        "fields": fields,
        "shown": list(form.texts),
        "timed": form.task == "compare",
        "words": form.wording,
        # Browsers let all local files share one store, so each form keeps to its own keys.
        "store": f"corpusforge:{digest([field.key for field in form.fields])[:8]}:",
    }
    page = render(_TEMPLATE, form=form, words=form.wording, data=data)
    path.write_text(page, encoding="utf-8")
