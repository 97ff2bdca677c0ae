"""The trees built by mouse on a table, each in a file, so that they outlive the kernel."""

import json
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import numpy as np

from cartlib.support.files import unused_name, write_whole
from cartlib.widgets.builder.model import HandTree, Move


class Memory:
    """A builder writes only to a file that it made, so no click can replace another tree."""

    def __init__(self, hand: HandTree) -> None:
        table = hand.table
        contents = table.X.tobytes() + table.y.tobytes() + repr(table.columns).encode()
        self.hand, self.stem = hand, f".my-tree-{crc32(contents):08x}"
        self.file: Path | None = None

    def splits(self, moves: list[Move]) -> list[list]:
        """Each move as the arguments of `ask`."""
        splits = []
        for n, (leaf, rule, _) in enumerate(moves):
            column, side = self.hand.table.columns[rule.feature], rule.sides[0]
            codes = range(int(side[1]) + 1) if column.ordered else sorted(side)
            at = side[1] if column.levels is None else [column.levels[code] for code in codes]
            splits.append([self.hand.tree_after(moves[:n]).nodes.index(leaf), rule.feature, at])
        return splits

    def store(self, moves: list[Move]) -> None:
        splits = self.splits(moves)
        if splits and splits not in self.recall():
            content = json.dumps(splits, default=np.generic.item).encode()
            self.file = write_whole(self.file or unused_name(f"{self.stem}.json"), content)

    def leave(self) -> None:
        """Keep the present file as it is. The next tree gets another."""
        self.file = None

    def recall(self) -> list[list]:
        """The splits of every tree stored for this table, the newest first."""
        trees = []
        for file in Path().glob(f"{self.stem}*.json"):
            with suppress(OSError, ValueError):  # One spoiled file must not hide the others.
                trees.append((file.stat().st_mtime_ns, json.loads(file.read_bytes())))
        return [splits for _, splits in sorted(trees, key=lambda tree: -tree[0])]
