"""Every page's links lead somewhere, its commands exist, and its examples are what the product reads."""

import ast
import importlib
import json
import re
import tomllib
from urllib.parse import unquote, urlsplit

import pytest
import tomlkit
import typer
import yaml

from sayso.business.settings import parse_settings
from sayso.catalog.events import parse_lines
from sayso.cli.main import app
from sayso.schema.checks import parse_schema
from sayso.wording.templates import check_overrides
from tests.docs.manual import PAGES, README, ROOT, anchors, blocks, commands_in, inline, links

LEAST_SETTINGS = {"name": "Acme", "timezone": "UTC", "provider": {"kind": "builtin"}}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def each_block(*languages):
    found = [block for page in PAGES for block in blocks(page) if block.language in languages]
    return pytest.mark.parametrize("block", found, ids=lambda block: block.place)


def parse_command(arguments, whole):
    """Raises a usage error as the real command would, and runs nothing. One that is not `whole` may lack values."""
    command = typer.main.get_command(app)
    while arguments and hasattr(command, "commands") and not arguments[0].startswith("-"):
        assert arguments[0] in command.commands, f"there is no command {arguments[0]}"
        command, arguments = command.commands[arguments[0]], arguments[1:]
    options = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    assert {word.partition("=")[0] for word in arguments if word.startswith("--")} <= {*options, "--help"}
    if whole and "--help" not in arguments:
        command.make_context("sayso", arguments)


@each_page
def test_links_and_anchors_lead_somewhere(page):
    for link in (urlsplit(target) for target in links(page)):
        if not link.scheme:
            target = (page.parent / unquote(link.path)).resolve() if link.path else page
            assert target.exists(), link.geturl()
            assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()


def test_the_readme_leads_to_every_page():
    assert {page.relative_to(ROOT).as_posix() for page in PAGES[1:]} <= {urlsplit(to).path for to in links(README)}


@each_page
def test_commands_are_those_of_the_real_program(page):
    for block in (block for block in blocks(page) if block.language in ("sh", "console", "")):
        for arguments in commands_in(block.text):
            parse_command(arguments, whole=True)
    for span in inline(page, "code_inline"):
        for arguments in commands_in(span.content):
            parse_command(arguments, whole=False)


@pytest.mark.parametrize("line", ["sayso boot", "$ sayso serve x --prot 1", "A=b sayso user add ann  # no business"])
def test_a_wrong_command_would_be_noticed(line):
    (arguments,) = commands_in(line)
    with pytest.raises(Exception, match=r"no command boot|--prot|business"):
        parse_command(arguments, whole=True)


@each_page
def test_make_targets_and_extras_exist_and_nothing_is_installed_by_name(page):
    code = "\n".join(
        [*(b.text for b in blocks(page) if b.language == "sh"), *(s.content for s in inline(page, "code_inline"))]
    )
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"^make ([a-z-]+)", code, re.MULTILINE)) <= set(targets)
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert {name for named in re.findall(r"'\.\[(.+?)\]'", code) for name in named.split(",")} <= extras.keys()
    assert not re.search(r"install '?sayso\b", code)  # it is not on PyPI, where the name could be anyone's


@each_block("toml")
def test_settings_load(block, monkeypatch):
    for name in re.findall(r'"env:(\w+)"', block.text):
        monkeypatch.setenv(name, "a-secret-for-tests-only")
    settings = parse_settings(tomlkit.dumps(LEAST_SETTINGS | tomllib.loads(block.text)), block.place)
    assert not check_overrides(settings.templates)


@each_block("json", "jsonl")
def test_schemas_and_events_load_and_other_json_parses(block):
    if block.language == "jsonl" or (block.title or "").endswith(".jsonl"):
        assert len(list(parse_lines(block.text.splitlines()))) == len(block.text.splitlines())
    elif {"dimensions", "outcomes"} <= set(json.loads(block.text)):
        assert parse_schema(block.text).outcomes


@each_block("yaml")
def test_yaml_parses(block):
    assert yaml.safe_load(block.text)


@each_block("python")
def test_python_parses_imports_what_exists_and_holds_what_it_asserts(block):
    tree = ast.parse(block.text)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("sayso"):
            assert all(hasattr(importlib.import_module(node.module), alias.name) for alias in node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "sayso":
            assert hasattr(importlib.import_module("sayso"), node.attr)
    if any(isinstance(node, ast.Assert) for node in tree.body):
        exec(compile(tree, block.place, "exec"), {})
