"""Every command, flag, Python name, file and link in the manual exists."""

import ast
import inspect
import re
from pathlib import Path

import pytest
import typer.main

from edgecount.cli import build_app
from manual_pages import PAGES, ROOT

every_page = pytest.mark.parametrize("page", PAGES, ids=str)
FLAG = r"(?<![\w-])--[a-z][\w-]*"


@pytest.fixture(scope="module")
def app():
    return typer.main.get_command(build_app())


def flags_of(command):
    return {"--help", *(f for p in command.params for f in (*p.opts, *p.secondary_opts))}


@every_page
def test_its_commands_parse(app, page):
    for name, *arguments in page.commands():
        assert name in {*app.commands, *flags_of(app)}
        if name in app.commands and "--help" not in arguments:
            # The command line takes three numbers with commas too.
            text = re.sub(r"(--mean|--std)\0(.*?),(.*?),", "\\1\0\\2\0\\3\0", "\0".join(arguments))
            app.commands[name].make_context(name, text.split("\0") if text else [])


@every_page
def test_the_flags_in_its_text_exist(app, page):
    """Another program's flag must be shown in use on the page, or be in a script of ours."""
    scripts = ("benchmarks/*.py", "recipes/*.*", "runtime/native/**/*.cpp", "tests/conftest.py")
    elsewhere = [path.read_text() for pattern in scripts for path in ROOT.glob(pattern)]
    known = set(re.findall(FLAG, " ".join([*elsewhere, *page.code("", "bash", "sh")])))
    known = known.union(*map(flags_of, (app, *app.commands.values())))
    for quote in page.quoted():
        first, *_ = quote.removeprefix("edgecount ").split() or [""]
        if first in app.commands:
            assert set(re.findall(FLAG, quote)) <= flags_of(app.commands[first]), quote
        elif first.startswith("--"):
            assert set(re.findall(FLAG, quote)) <= known, quote


@every_page
def test_its_python_calls_what_exists(page):
    names = {}
    for block in page.code("python"):
        tree = ast.parse(block)
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom) and " edgecount" in ast.unparse(node):
                exec(ast.unparse(node), names)
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            name = ast.unparse(call.func)
            if re.fullmatch(r"[\w.]+", name) and name.split(".")[0] in names:
                keywords = {keyword.arg: None for keyword in call.keywords if keyword.arg}
                inspect.signature(eval(name, names)).bind_partial(*call.args, **keywords)


@every_page
def test_its_links_lead_somewhere(page):
    pages = {each.path: each for each in PAGES}
    for link in page.links():
        name, _, anchor = link.partition("#")
        target = (page.path.parent / name).resolve() if name else page.path
        assert target.exists(), link
        assert not anchor or anchor in pages[target].anchors(), link


@every_page
def test_the_scripts_that_it_names_exist(page):
    folders = "benchmarks|recipes|tests|docs|deploy|runtime|edgecount|calibration|export"
    for name in re.findall(rf"(?<![\w/.-])(?:{folders})/[\w/-]+\.(?:py|sh|toml)\b", page.text):
        assert Path(ROOT, name).exists(), name


def test_every_page_is_in_the_index():
    readme, *others = PAGES
    linked = {ROOT / link.partition("#")[0] for link in readme.links()}
    assert [str(page) for page in others if page.path not in linked] == []


def test_every_command_is_in_the_manual(app):
    shown = {words[0] for page in PAGES for words in page.commands()}
    assert set(app.commands) <= shown
