"""Writes chosen fields of many feeds, or of very large ones, as Parquet.

    python examples/spark.py --master 'local[*]' --fields g:id,title,g:price --out products feeds/*.xml

Every executor needs `feedpull` on its PATH, and must see each file at the same path. Every column is text,
and one whose path ends in [] is a JSON array. An input that fails or loses data is named on standard error
and in DIR/_failed, and the rows that could be read are kept. The exit status is 1 only if the arguments
are invalid or ranges do not meet.
"""

from __future__ import annotations

import argparse
import csv
import io
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from typing import NamedTuple

from pyspark import RDD, StorageLevel
from pyspark.sql import SparkSession
from pyspark.sql.types import StringType, StructField, StructType

STATUS_SUCCESS = 0
STATUS_DATA_LOSS = 3

# Runs each line of its input as a command. After a command's rows, which begin with {, it prints a report, which does not.
RUNNER_SCRIPT = r"""
while read -r task command; do
  { messages=$(eval "$command" 2>&1 >&3 </dev/null); status=$?; } 3>&1
  printf '%s %s %s\n' "$task" "$status" "$(printf %s "$messages" | tr '\n' '\t')"
done
"""


class Task(NamedTuple):
    input_name: str
    byte_range: str | None


class Report(NamedTuple):
    task: Task
    status: int
    stderr: str


def build_command(fields: str, input_name: str, *options: str) -> list[str]:
    return ["feedpull", "table", "--fields", fields, *options, "--", input_name]


def read_column_names(spark: SparkSession, fields: str) -> list[str]:
    """Get the names from the program's CSV header, on an executor. Exit if `fields` is invalid."""
    command = build_command(fields, "-", "--raw", "--limit", "0")
    environment = {"PATH": os.environ["PATH"]}

    def run_command(_: int) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["env", *command],
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    result = spark.sparkContext.parallelize([0], 1).map(run_command).first()
    if result.returncode != STATUS_SUCCESS:
        sys.exit(result.stderr)
    return next(csv.reader(io.StringIO(result.stdout)))


def plan_tasks(input_name: str, split_bytes: int) -> list[Task]:
    size = os.path.getsize(input_name) if os.path.isfile(input_name) else 0
    if size <= split_bytes:
        return [Task(input_name, None)]
    bounds = ["", *range(split_bytes, size, split_bytes), ""]
    pairs = itertools.pairwise(bounds)
    return [Task(input_name, f"{start}:{end}") for start, end in pairs]


def run_tasks(
    spark: SparkSession, tasks: list[Task], fields: str
) -> tuple[RDD[str], list[Report]]:
    """Return the rows of all tasks as JSON, and one report for each task in order."""
    commands = []
    for index, task in enumerate(tasks):
        options = ["--jobs", "1", "--format", "jsonl"]
        if task.byte_range:
            options += ["--range", task.byte_range]
        command = build_command(fields, task.input_name, *options)
        commands.append(f"{index} {shlex.join(command)}")
    range_count = sum(task.byte_range is not None for task in tasks)
    partition_count = max(range_count, 4 * spark.sparkContext.defaultParallelism)
    lines = (
        spark.sparkContext.parallelize(commands, min(len(tasks), partition_count))
        .pipe(
            shlex.join(["sh", "-c", RUNNER_SCRIPT]),
            {"PATH": os.environ["PATH"]},
            checkCode=True,
        )
        .persist(StorageLevel.DISK_ONLY)
    )
    reports = {}
    for line in lines.filter(lambda line: line[0] != "{").collect():
        task_index, status, messages = line.split(" ", 2)
        stderr = messages.replace("\t", "\n")
        reports[int(task_index)] = Report(tasks[int(task_index)], int(status), stderr)
    rows = lines.filter(lambda line: line[0] == "{")
    return rows, [reports[index] for index in range(len(tasks))]


def find_gaps(reports: list[Report]) -> Iterator[str]:
    """Yield a message for each range that does not begin at the `next` offset of the range before it."""
    next_offsets: dict[str, str] = {}
    for (input_name, byte_range), status, stderr in reports:
        expected_offset = next_offsets.pop(input_name, None)
        match = re.search(r"first=(\w+) next=(\w+)$", stderr, re.MULTILINE)
        is_finished = status in (STATUS_SUCCESS, STATUS_DATA_LOSS)
        if not (byte_range and match and is_finished):
            continue
        first_offset = match[2] if match[1] == "none" else match[1]
        is_first_range = byte_range.startswith(":")
        if not is_first_range and expected_offset not in (None, first_offset):
            yield f"{input_name}: range {byte_range} does not begin at {expected_offset}, where the one before it ended"
        next_offsets[input_name] = match[2]


def save_failures(spark: SparkSession, failures: list[Report], directory: str) -> None:
    lines = []
    for task, status, stderr in failures:
        print(stderr, file=sys.stderr)
        record = {
            "input": task.input_name,
            "range": task.byte_range,
            "status": status,
            "message": stderr,
        }
        lines.append(json.dumps(record))
    # Readers of a Parquet directory skip a name that begins with an underscore.
    spark.sparkContext.parallelize(lines, 1).saveAsTextFile(f"{directory}/_failed")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--master", help="such as local[*]; by default, what spark-submit gives"
    )
    parser.add_argument(
        "--fields", required=True, metavar="PATHS", help="as for feedpull table"
    )
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="a directory that does not exist"
    )
    parser.add_argument(
        "--split-bytes",
        type=int,
        default=128 << 20,
        help="the size of a range of a large file",
    )
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file or a URL")
    arguments = parser.parse_args()
    arguments.inputs = [
        os.path.abspath(name) if os.path.exists(name) else name
        for name in arguments.inputs
    ]
    if any("\n" in text for text in [arguments.fields, *arguments.inputs]):
        parser.error("--fields or the name of an input contains a line break")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    builder = SparkSession.builder.appName("feedpull")
    builder = builder.config("spark.sql.caseSensitive", True)
    if arguments.master:
        builder = builder.master(arguments.master)
    spark = builder.getOrCreate()
    column_names = read_column_names(spark, arguments.fields)

    tasks = [
        task
        for input_name in arguments.inputs
        for task in plan_tasks(input_name, arguments.split_bytes)
    ]
    rows, reports = run_tasks(spark, tasks, arguments.fields)
    # The shell could not run the program on some executor.
    for report in reports:
        if report.status in (126, 127):
            sys.exit(report.stderr)

    # A file that has no ranges, such as a gzipped one, gave no rows and is read again whole.
    whole_tasks = [
        Task(task.input_name, None)
        for task, _, stderr in reports
        if (task.byte_range or "").startswith(":") and "--range needs" in stderr
    ]
    if whole_tasks:
        whole_rows, whole_reports = run_tasks(spark, whole_tasks, arguments.fields)
        rows = rows.union(whole_rows)
        retried_names = {task.input_name for task in whole_tasks}
        reports = [
            report for report in reports if report.task.input_name not in retried_names
        ]
        reports += whole_reports
    if gaps := list(find_gaps(reports)):
        sys.exit("\n".join(gaps))

    schema = StructType([StructField(name, StringType()) for name in column_names])
    spark.read.json(rows, schema, mode="FAILFAST").write.parquet(arguments.out)
    failures = [report for report in reports if report.status != STATUS_SUCCESS]
    if failures:
        save_failures(spark, failures, arguments.out)
    spark.stop()
    data_loss_count = sum(report.status == STATUS_DATA_LOSS for report in failures)
    print(
        f"{len(arguments.inputs)} inputs in {len(reports)} tasks, of which"
        f" {len(failures) - data_loss_count} failed and {data_loss_count} lost data",
        file=sys.stderr,
    )


if __name__ == "__main__":
    main()
