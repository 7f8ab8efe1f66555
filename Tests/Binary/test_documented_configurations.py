import re

import pytest

from support.program import ROOT, debounced, write

PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")]
BLOCKS = [
    pytest.param(block, id=f"{page.name}-{index}")
    for page in sorted(PAGES)
    for index, block in enumerate(re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.M | re.S))
]


def test_the_docs_show_configurations():
    assert BLOCKS


@pytest.mark.parametrize("block", BLOCKS)
def test_each_configuration_in_the_docs_loads(folder, block):
    debounced("check", "--config", write(folder / "config.yaml", block))
