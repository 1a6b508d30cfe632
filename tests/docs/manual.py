"""The README and docs/, as their code blocks, links and headings."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
README, TUTORIAL = ROOT / "README.md", ROOT / "docs/tutorial.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    title: str | None
    text: str


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    for token in tokens(page):
        if token.type == "fence":
            title = re.search(r'title="(.+?)"', token.info)
            place = f"{page.name}:{token.map[0] + 1}"
            yield Block(place, token.info.partition(" ")[0], title and title[1], token.content)


def inline(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def links(page):
    marked = [link.attrs["href"] for link in inline(page, "link_open")] + [
        i.attrs["src"] for i in inline(page, "image")
    ]
    html = [token for token in tokens(page) if token.type == "html_block"] + inline(page, "html_inline")
    return marked + [target for token in html for target in re.findall(r'(?:src|href)="(.+?)"', token.content)]


def anchors(page):
    """As GitHub makes them from headings."""
    every, found = tokens(page), []
    for at in (at for at, token in enumerate(every) if token.type == "heading_open"):
        words = "".join(child.content for child in every[at + 1].children)
        found.append(re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-"))
    return {f"{slug}-{found[:at].count(slug)}" if slug in found[:at] else slug for at, slug in enumerate(found)}


def commands_in(text):
    """The arguments of each `sayso` command in some lines of shell."""
    for line in text.replace("\\\n", " ").splitlines():
        if found := re.search(r"(?:^|[$*&|;(] *|^(?:\w+=\S+ )+|/bin/)sayso +([a-z-].*)", line.strip()):
            words = shlex.shlex(found[1], posix=True, punctuation_chars=True)
            words.whitespace_split, arguments = True, []
            for word in words:
                if word[0] in "|&;<>)":
                    break
                arguments.append(word)
            yield arguments
