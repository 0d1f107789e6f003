"""A class can be found by its name alone."""

import ast
from collections import Counter
from pathlib import Path

import p2pcats


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name.lstrip("_")
        for path in Path(p2pcats.__file__).parent.rglob("*.py")
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef)
    )
    # Each game has its own event for a deal, and both are public.
    assert [name for name, count in names.items() if count > 1] == ["Dealt"]
