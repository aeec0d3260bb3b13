"""Which pages the site has, and in what order. A new lesson or page is found by itself."""

import re
from dataclasses import dataclass
from pathlib import Path

FRONT_PAGE = Path("README.md")
OPENING_CHAPTER = Path("docs/learn/start-here.md")

# These lead the manual, and the rest of docs/ follows by name.
MANUAL_ORDER = [
    "setup",
    "elsewhere",
    "commands",
    "troubleshooting",
    "cpu-device",
    "estimates",
    "profile",
    "grading",
]


@dataclass
class Part:
    name: str
    title: str
    summary: str
    pages: list[Path]


def page_id(page: Path) -> str:
    """Doxygen's name for a page, and so that of its HTML file."""
    if page == FRONT_PAGE:
        return "index"
    path = page.parent if page.name == "README.md" else page.with_suffix("")
    return re.sub(r"[^a-z0-9]+", "-", path.as_posix().lower())


def find(root: Path, *patterns: str) -> list[Path]:
    return [path.relative_to(root) for each in patterns for path in sorted(root.glob(each))]


def manual_pages(root: Path) -> list[Path]:
    leading = find(root, *(f"docs/learn/{name}.md" for name in MANUAL_ORDER))
    elsewhere = {FRONT_PAGE, OPENING_CHAPTER, *leading}
    return leading + [page for page in find(root, "docs/**/*.md", "*.md") if page not in elsewhere]


def find_parts(root: Path) -> list[Part]:
    parts = [
        Part(
            "course",
            "The course",
            "Start with the first two, and then take one of the paths on the front page.",
            find(root, str(OPENING_CHAPTER), "lessons/*/README.md"),
        ),
        Part(
            "walk-throughs",
            "Walk-throughs",
            "Each explains a solution and answers its lesson's questions. Try the lesson first.",
            find(root, "solutions/*/README.md"),
        ),
        Part("manual", "Manual", "These are for looking things up.", manual_pages(root)),
    ]
    return [part for part in parts if part.pages]


def reference_files(root: Path) -> list[Path]:
    """The contracts, the headers of common/, and the CPU device's interface."""
    return find(root, "lessons/*/*.hpp", "common/*/*.hpp", "cpu_device/*.hpp")
