"""Stream the rows of a data set."""

from collections.abc import Iterator
from pathlib import Path

from foldwise.evals.datasets.columns import row_id, to_row
from foldwise.evals.datasets.row import BadRow, Row
from foldwise.evals.datasets.text import Records, json_records, table_records
from foldwise.schema.errors import PuzzleError, needs_extra, reworded

PARQUET_BATCH = 32
_JSON, _TABLES = (".jsonl", ".ndjson", ".json"), (".tsv", ".csv", ".txt")
_READERS = dict.fromkeys(_JSON, json_records) | dict.fromkeys(_TABLES, table_records)


def locate(source: str | Path) -> list[Path]:
    """The files of a data set: the file itself, a folder's `puzzles.jsonl`, or its parquet shards."""
    path = Path(source)
    if path.is_dir():
        named = [path / name for name in ("puzzles.jsonl", "puzzles.tsv") if (path / name).is_file()]
        if files := named[:1] or sorted(path.glob("*.parquet")) or sorted(path.glob("data/*.parquet")):
            return files
        raise PuzzleError(f"{path} holds no puzzles.jsonl, puzzles.tsv or parquet files: name the file itself")
    if not path.is_file():
        raise PuzzleError(f"there is no file or folder {path}")
    if path.suffix.lower() not in (*_READERS, ".parquet"):
        raise PuzzleError(f"{path} is not a .jsonl, .json, .tsv, .csv or .parquet file: save it as one of these")
    return [path]


def read_rows(source: str | Path) -> Iterator[Row | BadRow]:
    """One row at a time. A row without an id gets "row-N". Only a file that is no data set raises `PuzzleError`."""
    files = locate(source)
    seen: dict[str, str] = {}
    count = 0
    for file in files:
        for place, columns in _records(file):
            count += 1
            place = f"{file.name}, {place}" if len(files) > 1 else place
            if isinstance(columns, str):
                yield BadRow(place, columns)
                continue
            if len(files) > 1 and "-0" in file.stem:  # as in test-00000-of-00002.parquet
                columns = {"split": file.stem.partition("-0")[0], **columns}
            id = row_id(columns) or f"row-{count}"
            if id in seen:
                yield BadRow(place, f"the id {id!r:.100} is already used by {seen[id]}")
                continue
            seen[id] = place
            try:
                yield to_row(columns, place, id, file.parent)
            except PuzzleError as error:
                yield BadRow(place, str(error), id)


def _records(file: Path) -> Records:
    with reworded(OSError, f"cannot read {file}: ", kind=PuzzleError):
        yield from _READERS.get(file.suffix.lower(), _parquet_records)(file)


def _parquet_records(file: Path) -> Records:
    with needs_extra("parquet"):
        import pyarrow
        from pyarrow.parquet import ParquetFile
    try:
        with ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as table:
            batches = table.iter_batches(PARQUET_BATCH, use_threads=False)
            rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="lossy"))
            for number, row in enumerate(rows, 1):
                yield f"row {number}", row
    except pyarrow.ArrowException as error:
        with file.open("rb") as content:
            pointer = content.read(20).startswith(b"version https")
        cause = "it is a Git LFS pointer, so run `git lfs pull`" if pointer else error
        raise PuzzleError(f"cannot read {file} as parquet: {cause}") from error
