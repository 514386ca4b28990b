"""Under a memory cap, input past each limit is refused quickly; and text with no break is indexed in linear time."""

import gzip
import random
import resource
import shutil
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
from harness import SEMSHIFT, WORK, report, run

from semshift.indexing.demo import SAMPLE

FOLDER = WORK / "limits"
MEGABYTES = 3_000


def write(name, start, unit, megabytes):
    block = unit * (1_000_000 // len(unit.encode()))
    with (FOLDER / name).open("w", encoding="utf-8") as file:
        file.writelines([start, *[block] * megabytes])
    return FOLDER / name


def ingest(path, status=0):
    (FOLDER / "s.duckdb").unlink(missing_ok=True)
    result = run(*SEMSHIFT, "ingest", path, "--period", "soviet", "--db", FOLDER / "s.duckdb", status=status)
    path.unlink()
    return result


def oversized():
    yield write("line.jsonl", '{"text": "', "слово ", 600)
    yield write("cell.csv", 'year,text\n1950,"', "слово\n" * 9 + "слово " * 500, 600)
    yield write("list.json", "[", '{"text": "слово"},\n', 600)
    yield write("elements.xml", "<TEI><text>", "<p>я</p>", 600)
    yield write("characters.xml", "<TEI><text>", f"<p>{'слово ' * 500}</p>", 600)
    yield write("depth.xml", "<TEI><text>", "<div>", 600)
    yield write("attributes.xml", "<TEI><text>", "<p " + " ".join(f'a{n}="1"' for n in range(200)) + "/>", 600)
    yield write("objects.json", '[{"text": "Вот слово."},', "{},", 190)
    yield write("separators.csv", "text,year\nслово", ",аб", 80)
    yield write("row.csv", "text,year\nслово", ',"аб\nв"', 600)
    yield write("token.vert", "<s>\n", "ж", 600)
    yield write("page.html", "<html>", "<p>я", 600)
    yield write("tags.html", "<html>", "<p>я", 100)
    yield write("result.json", '{"messages": [', '{"type": "message", "text": "слово"},\n', 600)
    yield write("mystem.txt", "", "слово{слово=S}", 600)
    texts = pa.DictionaryArray.from_arrays([0] * 3000, ["слово " * 1_000_000])
    pq.write_table(pa.table({"text": texts}), FOLDER / "repeats.parquet", store_schema=False, compression="zstd")
    yield FOLDER / "repeats.parquet"
    (FOLDER / "bomb.txt.gz").write_bytes(gzip.compress(b"a " * 5_000_000) * 2_000)
    yield FOLDER / "bomb.txt.gz"
    with zipfile.ZipFile(FOLDER / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as bomb, bomb.open("a.txt", "w") as member:
        member.writelines([b"a " * 1_000_000] * 200)
    yield FOLDER / "bomb.zip"


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES * 10**6,) * 2)  # For each process that is started.
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    for path in oversized():
        result = ingest(path, status=1)
        assert "memory" not in result.stderr and "failed" not in result.stderr, result.stderr
        report(f"{path.name} refused in {result.seconds:.1f} s", result.megabytes, "MB")
    result = ingest(write("lemmas.txt", "", "кот_NOUN спать_VERB ", 60))
    report(f"one 60 MB line of tagged words indexed in {result.seconds:.1f} s", result.megabytes, "MB")
    words = [word for word in (SAMPLE / "soviet.txt").read_text(encoding="utf-8").lower().split() if word.isalpha()]
    for kind, joint in (("words", " "), ("one word", "")):
        seconds = []
        for megabytes in (25, 100):
            path = FOLDER / "unbroken.txt"
            drawn = random.Random(0).choices(words, k=megabytes * 110_000)
            path.write_text(joint.join(drawn)[: megabytes * 540_000], encoding="utf-8")
            result = ingest(path)
            seconds.append(result.seconds)
        name = f"{kind}, no break: 100 MB ({seconds[1]:.1f} s, {result.megabytes:.0f} MB) over 25 MB"
        report(name, seconds[1] / seconds[0], "x", under=5)
