"""JSON Lines. An object is copied as it was written, with its results before its last brace."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from urlcore._backend import core
from urlcore.cli.formats.blocks import small_blocks
from urlcore.cli.formats.columns import name_taken, no_such_column
from urlcore.cli.formats.text_table import TextTable
from urlcore.cli.messages import BadInput
from urlcore.cli.sources import Source

# Only for messages. `int` would refuse a very long number.
_decode = json.JSONDecoder(parse_int=float, strict=False).decode


class JsonLines(TextTable):
    _workers_split_rows = True

    def add(self, source: Source) -> None:
        job, base = self._job, self._job.arguments.base_column
        keys = job.columns if base is None else [*job.columns, base]
        names = [new.name for new in job.added]
        raw = bytes(new.type != "string" for new in job.added)

        def split(block: bytes) -> core.RecordBlock:
            records = core.JsonBlock(block, keys + names, names, raw)
            records.split(job.arguments.keep_blank_lines)
            return records

        blocks = small_blocks(_blocks(source), job.growth())
        unseen = list(range(len(keys)))
        example: dict[str, Any] | None = None
        rows_before, base_place = job.report.rows, None if base is None else len(job.columns)
        for records in self._convert(source, blocks, split, base_place, 1):
            for place, new in enumerate(job.added, len(keys)):
                if records.has(place):
                    raise name_taken(new)
            if unseen := [place for place in unseen if not records.has(place)]:
                example = example or _first_object(records)
        if unseen and job.report.rows > rows_before:
            if example is None:
                raise BadInput("no line is a JSON object with keys; JSON Lines has one on each")
            flag = "--base-column" if unseen[0] == base_place else "--column"
            raise no_such_column(keys[unseen[0]], list(_paths(example)), flag)

    def _explain_fault(self, records: core.RecordBlock, row: int, fault: str) -> str:
        if fault == "repeat":
            return "the key of its URL occurs twice"
        try:
            if not isinstance(_decode(records.row(row)[1].decode()), dict):
                return "not a JSON object"
        except json.JSONDecodeError as error:
            return f"not valid JSON ({error.msg}, character {error.colno})"
        except RecursionError:
            pass
        return f"JSON that is nested more than {core.DEEPEST_JSON} deep"


def _blocks(source: Source) -> Iterator[bytes]:
    for number, block in enumerate(source.line_blocks()):
        if number == 0 and block.lstrip().startswith(b"["):
            raise BadInput("is a JSON array, not one object a line; convert it: jq -c '.[]'")
        yield block


def _first_object(records: core.RecordBlock) -> dict[str, Any] | None:
    faults = records.faults()
    for row in range(records.counts()[0]):
        with suppress(ValueError):  # A blank line that is kept.
            if row not in faults and (members := _decode(records.row(row)[1].decode())):
                return dict(members)
    return None


def _paths(members: dict[str, Any]) -> Iterator[str]:
    for key, value in members.items():
        if isinstance(value, dict) and value:
            yield from (f"{key}.{path}" for path in _paths(value))
        else:
            yield key
