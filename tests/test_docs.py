"""The manual names only pages, settings, commands and messages that exist."""

import importlib.util
import re
import shlex
import textwrap
from pathlib import Path

import pytest
import typer

from docs import reference
from sentinel.cli import build_app
from sentinel.config.loading import load_config

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.S | re.M)


def found(pattern):
    return [(path, each) for path, text in PAGES.items() for each in re.findall(pattern, text)]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", PAGES[path]), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_the_configuration_reference_is_that_of_the_schema():
    assert PAGES[reference.PAGE] == reference.page(), "Run: make docs"


def test_links_lead_to_a_page_and_a_heading():
    broken = []
    for path, link in found(r"\]\((?!https?:)([^)\s]+)\)"):
        name, _, anchor = link.partition("#")
        target = (path.parent / name).resolve() if name else path
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path.name}: {link}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[ROOT / "README.md"]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"/{page.name}" not in readme] == []


EXAMPLES = [
    pytest.param(textwrap.dedent(text), id=path.name)
    for path, (language, text) in found(BLOCK)
    if language == "yaml" and not text.startswith("scrape_configs")
]


@pytest.mark.parametrize("text", EXAMPLES)
def test_an_example_of_settings_loads(text, tmp_path, monkeypatch):
    for name in re.findall(r"\$\{(\w+)\}", text):
        monkeypatch.setenv(name, "postgresql://db/site" if name == "DATABASE_URL" else "A" * 32)
    if text.startswith("tasks:"):
        text = "cameras:\n- id: a\n  url: 0\n  commands:\n" + textwrap.indent(text, "    ")
    (tmp_path / "config.yaml").write_text(text)
    assert load_config(tmp_path / "config.yaml").model_fields_set


def test_commands_and_their_options_exist():
    app, unknown = typer.main.get_command(build_app()), []
    for path, line in found(r"(?m)(?:^ *|`)sentinel ([a-z][^`#>\n]*)"):
        command, words = app, shlex.split(re.sub(r"[][]", "", line))
        while words and hasattr(command, "commands") and words[0] in command.commands:
            command = command.commands[words.pop(0)]
        options = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        is_astray = words and hasattr(command, "commands")
        if is_astray or not options.issuperset(word for word in words if word.startswith("--")):
            unknown.append(f"{path.name}: {line}")
    assert unknown == []


def test_modules_that_are_run_exist():
    modules = {name for _, name in found(r"python -m ((?:benchmarks|sentinel)[\w.]*)")}
    assert modules
    assert [name for name in modules if not importlib.util.find_spec(name)] == []


def test_quoted_error_messages_are_in_the_source():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("sentinel/**/*.py"))
    # Long messages are written as several adjacent literals.
    source = re.sub(r"""["']\n\s*f?["']""", "", source).replace("\\'", "'")
    cells = re.findall(r"^\| (`.*?) \|", PAGES[ROOT / "docs" / "errors.md"], re.M)
    messages = re.findall("`(.*?)`", " ".join(cells))
    parts = [part.strip(' ":.') for message in messages for part in message.split("…")]
    assert parts
    assert [part for part in parts if part not in source] == []
