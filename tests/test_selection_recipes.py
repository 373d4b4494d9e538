"""The bundled recipes that follow a paper's selection or cleaning, on model-written stand-ins."""

import csv
from collections import Counter
from pathlib import Path

import pytest

import corpusforge
from corpusforge.dataset.folder import Dataset


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def select(recipe, **variables):
    corpusforge.run(recipe, set={name: str(value) for name, value in variables.items()}, workers=1)
    return Dataset(f"work/{recipe}/selected").read()


def table(name, *rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def test_pusim_keeps_shahmukhi_in_everyday_words():
    everyday = [
        "اوہ ہر روز سویرے اپنے گھر توں بازار جاندا اے۔",
        "اوہ بازار توں ہر روز اپنے گھر سویرے جاندا اے۔",
    ]
    others = [
        "اوہ ہر روز سویرے اپنے چوبارے توں ترنجن جاندا اے۔",
        "ਉਹ ਹਰ ਰੋਜ਼ ਸਵੇਰੇ ਆਪਣੇ ਘਰ ਤੋਂ ਬਾਜ਼ਾਰ ਜਾਂਦਾ ਹੈ।",
    ]
    body = "".join(f"<p>{text}</p>\n" for text in [*everyday, *others])
    header = "<cesHeader><h.title>Stand-in</h.title></cesHeader>"
    Path("pun-w-stories.txt").write_text(
        f"<cesDoc>{header}<text><body>{body}</body></text></cesDoc>", encoding="utf-16"
    )
    rows = select("pusim", input="pun-w-stories.txt", vocabulary=10)
    assert rows["text"].to_list() == everyday
    assert not rows["redistributable"].any()


def test_english_prefers_syntax_to_names():
    tail = "although farmers who irrigate their fields argue that tighter limits would ruin them."
    wanted = f"Regulators proposed steep water charges, {tail}"
    texts = [
        wanted,
        f"Mira Holt and Tom Vale proposed water charges in Port Avon, {tail}",
        f"Write to desk@example.org about the water charges, {tail}",
        "It was a very long day for all of the people in the town on the hill "
        "by the side of the old road to the sea.",
        "Water charges to rise",
    ]
    news = table("news.csv", ["text"], *([text] for text in texts))
    assert select("oasissimp-en", input=news, count=1)["text"].to_list() == [wanted]


def test_sinhala_and_then_its_tamil_translations():
    sinhala = [
        "අමාත්‍යාංශය විසින් වාර්ෂික විගණනය (Audit) පසුගිය මාසයේ අවසන් කරන ලදී.",
        "විගණනය අද ආරම්භ විය.",
        "ගොවීන් සඳහා නව පොහොර ලබා දීමට රජය ඊයේ සවස කොළඹදී තීරණය කළේය.",
    ]
    tamil = ["அமைச்சு கணக்காய்வை முடித்தது.", "கணக்காய்வு இன்று தொடங்கியது.", "அரசு உரம் வழங்கும்."]
    news = table("news.csv", ["text"], *([f"KANDY (Daily Post) - {text}"] for text in sinhala))
    rows = select("oasissimp-si", input=news, rare_words="2-2", count=1)
    assert rows["text"].to_list() == [sinhala[0].replace(" (Audit)", "")]
    parallel = table("parallel.csv", ["Sinhala", "Tamil"], *zip(sinhala, tamil, strict=True))
    assert select("oasissimp-ta", input=parallel)["text"].to_list() == tamil[:1]


def test_thai_is_long_and_balanced():
    school = "นักเรียนในหมู่บ้านของเราเดินทางไปโรงเรียนทุกวันโดยใช้เส้นทางที่ผ่านตลาดและวัดใกล้"
    farm = "ชาวนาในจังหวัดนี้ปลูกข้าวได้มากกว่าปีก่อนเพราะมีน้ำพอใช้ตลอดทั้งปีจากคลองใกล้"
    rows = [
        [f"{school}แม่น้ำ", "education"],
        ["ครูของเราบอกว่าทุกคนในหมู่บ้านใช้เส้นทางที่ผ่านวัดไปโรงเรียนได้ทุกวันตลอดทั้งปี", "education"],
        [f"{farm}ภูเขา", "economy"],
        *[["ภูเขา", "economy"]] * 8,
    ]
    news = table("thaisum.csv", ["body", "type"], *rows)
    chosen = select("oasissimp-th", input=news, rare_words="9-9", count=2)
    assert Counter(chosen["categories"].explode()) == {"education": 1, "economy": 1}
    assert f"{farm}ภูเขา" in chosen["text"]


def test_pashto_takes_the_most_complex_of_each_category():
    hard = [
        "پړانګ هغه ځناور دی چې په غرونو کې اوسي او کله چې شپه شي نو ښکار کوي ځکه رڼا نه خوښوي.",
        "قابلي هغه خواړه دي چې له وریجو جوړېږي او که مېلمانه راشي نو کورنۍ یې پخوي ځکه خوندور دي.",
    ]
    easy = ["دا د کور یو سپی دی دا په کور کې دی.", "دا د کور ډوډۍ ده دا هم په مېز ده نن."]
    rows = zip([*hard, *easy], ["animals", "food"] * 2, strict=True)
    wiki = table("wiki.csv", ["text", "category"], *rows)
    assert select("oasissimp-ps", input=wiki, count=2)["text"].to_list() == hard


def test_wikilarge_loses_loops_and_long_pairs():
    def words(count):
        return " ".join(f"слово{n}" for n in range(count))

    pairs = [
        ("Город расположен на берегу реки.", "Город стоит у реки."),
        ("Город расположен в долине.", "Это город и город и город и город и город."),
        (words(351), words(10)),
        (words(10), words(301)),
        (words(350), words(300)),
    ]
    for name, lines in zip(("wiki.src", "wiki.dst"), zip(*pairs, strict=True), strict=True):
        Path(name).write_text("\n".join(lines), encoding="utf-8")
    corpusforge.run("wikilarge", set={"complex": "wiki.src", "simple": "wiki.dst"}, workers=1)
    assert Dataset("work/wikilarge/clean").read()["complex", "simple"].rows() == [
        pairs[0],
        pairs[4],
    ]
