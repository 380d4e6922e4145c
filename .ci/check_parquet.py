"""usage: check_parquet.py DIRECTORY

Writes Parquet files into DIRECTORY with the `feedpull` on the PATH, and reads them with DuckDB and polars.
"""

import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import polars

REPOSITORY = Path(__file__).resolve().parent.parent
ITEM_COUNT = 60_000
START_TIME = datetime(2024, 6, 4, 8, 30, 0, 250_000, UTC)
FIELDS = "gtin=g:gtin,title,published,length=enclosures/length,truncated,regions=g:shipping/g:region[]"


def build_item(index: int) -> tuple[str, tuple[object, ...]]:
    """Return an item's XML, and the row that it must give."""
    gtin = f"{index:013}"
    title = f"=Rope ø {index} " + "x" * 500
    xml = f"<g:gtin>{gtin}</g:gtin><title>{title}</title>"
    published = START_TIME + timedelta(minutes=index) if index % 2 else None
    if published:
        xml += f"<pubDate>{published.isoformat()}</pubDate>"
    length = index * 100_000 if index % 5 else None
    if length:
        xml += f'<enclosure url="https://example.org/a" length="{length}"/>'
    regions = [None, "MA", ""][: index % 4]
    for region in regions:
        child = "<g:country/>" if region is None else f"<g:region>{region}</g:region>"
        xml += f"<g:shipping>{child}</g:shipping>"
    return f"<item>{xml}</item>\n", (gtin, title, published, length, False, regions)


def write_table(items: str, path: Path) -> None:
    feed = (
        f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>'
    )
    command = ["feedpull", "table", "--fields", FIELDS, "--out", str(path), "-"]
    subprocess.run(command, input=feed.encode(), check=True)


def check_values_and_types(directory: Path) -> None:
    items = [build_item(index) for index in range(ITEM_COUNT)]
    expected_rows = [row for _, row in items]
    path = directory / "typed.parquet"
    write_table("".join(xml for xml, _ in items), path)

    frame = polars.read_parquet(path)
    assert frame.dtypes == [
        polars.String,
        polars.String,
        polars.Datetime("us", "UTC"),
        polars.UInt64,
        polars.Boolean,
        polars.List(polars.String),
    ], frame.schema
    assert frame.rows() == expected_rows

    table = duckdb.read_parquet(str(path))
    assert [str(column_type) for column_type in table.types] == [
        "VARCHAR",
        "VARCHAR",
        "TIMESTAMP WITH TIME ZONE",
        "UBIGINT",
        "BOOLEAN",
        "VARCHAR[]",
    ], table.types
    # Fetching a time with a zone would need pytz.
    rows = table.select("* REPLACE (epoch_us(published) AS published)").fetchall()
    epoch = datetime.fromtimestamp(0, UTC)
    assert [
        (*row[:2], row[2] and epoch + timedelta(microseconds=row[2]), *row[3:])
        for row in rows
    ] == expected_rows
    chunks = duckdb.execute(
        f"SELECT DISTINCT row_group_id, compression FROM parquet_metadata('{path}')"
    ).fetchall()
    assert len(chunks) > 1 and {codec for _, codec in chunks} == {"SNAPPY"}, chunks


def check_empty_table(directory: Path) -> None:
    path = directory / "empty.parquet"
    write_table("", path)
    assert polars.read_parquet(path).shape == (0, 6)
    assert duckdb.read_parquet(str(path)).shape == (0, 6)


def check_manual_queries(directory: Path) -> None:
    """Run the manual's commands that write Parquet, and then its queries."""
    manual = (REPOSITORY / "docs/large-feeds.md").read_text(encoding="utf-8")
    (directory / "testdata").symlink_to(REPOSITORY / "testdata")
    for script in re.findall(r"```sh\n(.*?)```", manual, re.DOTALL):
        if ".parquet" in script:
            subprocess.run(["sh", "-ec", script], cwd=directory, check=True)
    duckdb.execute(f"SET file_search_path = '{directory}'")
    queries = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    results = [duckdb.execute(query).fetchall() for query in queries]
    assert results == [
        [("A-5", "Anchor"), ("R-10", "Rope, 10 m")],
        [("A-5", "edited"), ("B-1", "removed"), ("C-2", "added")],
    ], results


if __name__ == "__main__":
    for check in (check_values_and_types, check_empty_table, check_manual_queries):
        check(Path(sys.argv[1]))
    print("DuckDB and polars read the Parquet files as expected")
