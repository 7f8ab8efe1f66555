"""Each relative link in the manual leads to a file, and to a heading if it names one."""

import re
from pathlib import Path

import pytest

from support.program import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link: str, page: Path) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def broken_links(page: Path) -> list[str]:
    return [link for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", prose(page)) if not resolves(link, page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_resolves(page):
    assert broken_links(page) == []


def test_the_manual_can_be_finished():
    assert sum(len(page.read_text().split()) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]) <= 18_000


def test_a_missing_file_or_heading_is_found(folder):
    page = folder / "page.md"
    page.write_text(
        "## Why `max_press`?\n```sh\n# comment\n```\n"
        "[a](#why-max_press) [b](page.md#comment) ![c](gone.svg) [d](https://example.org/gone)\n"
    )
    assert broken_links(page) == ["page.md#comment", "gone.svg"]
