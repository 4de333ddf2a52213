"""The real Hugo, and small projects around the shared sites, which come without their configuration."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

BASE_URL = "https://site.example"
_INSTALLED = Path(__file__).parents[2] / ".tools/forge/bin"
_SHORTCODE = re.compile(
    r"""
    \{\{[<%] \s* (?P<closer>/?) \s* (?P<name>\w[\w-]*)
    .*? (?P<empty>/?) \s* [>%]\}\}  # a tag may close itself
    """,
    re.VERBOSE | re.DOTALL,
)
_BUILT_IN = {"ref", "relref"}
_LAYOUT = "<title>{{ .Title }}</title>\n{{ .Content }}\n"
_SETTINGS = {
    "baseURL": BASE_URL,
    "disableKinds": ["taxonomy", "term", "rss", "sitemap"],
    "refLinksErrorLevel": "warning",
    "markup": {"goldmark": {"renderer": {"unsafe": True}}},
    # With no modules and no address allowed, Hugo has nothing to fetch.
    "module": {"proxy": "off"},
    "security": {"http": {"urls": ["none"]}, "exec": {"allow": ["none"]}},
}


def forge_program(name):
    """The path of `hugo` or `gitea`. Without it the test is skipped."""
    found = shutil.which(name, path=_INSTALLED) or shutil.which(name)
    if found is None:
        pytest.skip(f"{name} is not installed. Run `make forge`.")
    return found


def letsencrypt_project(shared, folder, **settings):
    """Makes `folder` a project that builds, with the site in `content` and a folder for each language."""
    content = shutil.copytree(shared / "sites/letsencrypt/content", folder / "content")
    names = sorted(path.name for path in content.iterdir() if path.name != "base-l10n")
    languages = {name: {"contentDir": f"content/{name}"} for name in names}
    return hugo_project(folder, languages=languages, **settings)


def learn_project(shared, folder, **settings):
    """The same for Hugo Learn, whose file names hold their languages."""
    shutil.copytree(shared / "sites/hugo-learn/content", folder / "content")
    return hugo_project(folder, languages={"en": {}, "fr": {}, "zh": {}}, **settings)


def hugo_project(folder, **settings):
    """Adds hugo.json, bare layouts, and a stub for each shortcode that the Markdown in `content` uses."""
    (folder / "hugo.json").write_text(json.dumps(_SETTINGS | settings, indent=2))
    shortcodes = folder / "layouts/_shortcodes"
    shortcodes.mkdir(parents=True)
    (folder / "layouts/all.html").write_text(_LAYOUT)
    for name, is_a_pair in _shortcodes_in(folder / "content").items():
        (shortcodes / f"{name}.html").write_text("{{ .Inner }}" if is_a_pair else "")
    return folder


def build(project):
    """Builds the site, and gives the folder that holds it."""
    _hugo(project, "build", "--destination", "public")
    return project / "public"


def listed_addresses(project):
    """What `hugo list all` gives: each page's address, by its file's path from the project."""
    rows = csv.DictReader(io.StringIO(_hugo(project, "list", "all")))
    return {row["path"]: unquote(row["permalink"]).removeprefix(BASE_URL) for row in rows if row["permalink"]}


def _shortcodes_in(content):
    pairs = {}
    for file in content.rglob("*.m*"):
        for tag in _SHORTCODE.finditer(file.read_text(encoding="utf-8")):
            if tag["name"] not in _BUILT_IN:
                pairs[tag["name"]] = bool(pairs.get(tag["name"]) or tag["closer"] or tag["empty"])
    return pairs


def _hugo(project, *arguments):
    command = [forge_program("hugo"), *arguments, "--noBuildLock"]
    environment = {"PATH": os.environ["PATH"], "HUGO_CACHEDIR": str(project.with_name("hugo-cache"))}
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout
