"""Each check of Tests/tools/run-checks."""

import sys

import pytest

from support.program import BINARY, ROOT, needs_native, needs_root, run
from support.wait import SLOW


@pytest.mark.parametrize("kind", ["edits:", "work:", pytest.param("disk:", marks=[needs_root, needs_native])])
def test_they_hold(kind):
    run(sys.executable, ROOT / "Tests/tools/run-checks", BINARY, kind, timeout=SLOW)
