"""Which generator builds a folder: by the configuration in or above it, or else by its files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from copydesk.errors import CopydeskError, Invalid
from copydesk.files.folder import read_text
from copydesk.files.generators.base import Generator
from copydesk.files.generators.hugo import Hugo, Zola
from copydesk.files.generators.jekyll import Jekyll
from copydesk.files.generators.node import Astro, Docusaurus, Eleventy
from copydesk.files.markdown_file import with_lf
from copydesk.files.path_parts import Place
from copydesk.files.toml_editor import read_toml
from copydesk.files.yaml_reader import read_yaml
from copydesk.wire import Json, JsonObject

# Far enough to get from src/content/docs/fr to its project.
_FOLDERS_ABOVE = 4
_SCRIPTS = {
    "astro.config.*": Astro,
    "docusaurus.config.*": Docusaurus,
    "eleventy.config.*": Eleventy,
    ".eleventy.*js": Eleventy,
}
_DATA_ENDINGS = (".toml", ".yaml", ".yml", ".json")
_TELLING_KEYS = {
    Docusaurus: {"sidebar_position", "sidebar_label", "sidebar_class_name", "custom_edit_url"},
    Astro: {"pubDate", "pubDatetime", "heroImage"},
    Eleventy: {"eleventyNavigation", "eleventyExcludeFromCollections", "templateEngineOverride"},
}
_ZOLA_KEYS = frozenset({"extra", "taxonomies", "sort_by", "paginate_by", "page_template"})


def detect(root: Path, pages: Sequence[tuple[Place, JsonObject]]) -> tuple[Generator, str]:
    """The generator, and a sentence on where the URLs come from."""
    try:
        if generator := _configured(root):
            return (
                generator,
                f"URLs follow the {type(generator).__name__} configuration in {generator.project}.",
            )
        cause = "no generator's configuration is in or above the folder."
    except Invalid as error:
        cause = f"of {error.message}"
    generator = _guessed(root, pages)
    rules = "the folders" if type(generator) is Generator else f"{type(generator).__name__}'s defaults"
    return generator, f"URLs follow {rules}, because {cause}"


def _configured(root: Path) -> Generator | None:
    for project in [root, *root.parents][: _FOLDERS_ABOVE + 1]:
        if generator := _generator_at(project, root.relative_to(project).parts[:1]):
            return generator
    return None


def _guessed(root: Path, pages: Sequence[tuple[Place, JsonObject]]) -> Generator:
    names = {name for place, _ in pages for name in (place.folder, *place.names)}
    keys = {key for _, fields in pages for key in fields}
    if "_posts" in names | {root.name}:
        return Jekyll()
    if "_index" in names:
        return Zola() if keys & _ZOLA_KEYS else Hugo()
    return next((kind() for kind, telling in _TELLING_KEYS.items() if keys & telling), Generator())


def _generator_at(project: Path, way_in: tuple[str, ...]) -> Generator | None:
    """`way_in` is the folder that leads to the files. A configuration that has no use for it is another's."""
    for pattern, kind in _SCRIPTS.items():
        if script := min(project.glob(pattern), default=None):
            return kind(project, script=_text(script))
    if (project / "_config.yml").is_file() and all(name.startswith("_") for name in way_in):
        return Jekyll(project, _settings(project / "_config.yml"))
    files = list(_hugo_or_zola_files(project)) if way_in in ((), ("content",)) else []
    settings: JsonObject = {}
    for file in files:
        values = _lowered(_settings(file))
        settings |= values if file.stem in ("config", "hugo", "zola") else {file.stem: values}
    return (Zola if "base_url" in settings else Hugo)(project, settings) if files else None


def _hugo_or_zola_files(project: Path) -> Iterator[Path]:
    """The later one wins. `config` is a name that any program may use."""
    stems = ["config"] * (project / "content").is_dir() + ["hugo", "zola"]
    files = [
        *project.glob("config/_default/*"),
        *(file for stem in stems for file in project.glob(f"{stem}.*")),
    ]
    return (file for file in files if file.suffix in _DATA_ENDINGS)


def _text(file: Path) -> str:
    try:
        return with_lf(read_text(file.parent, file.name).removeprefix("\ufeff"))
    except CopydeskError as error:
        raise Invalid(f"{file}: {error.message}") from None


def _settings(file: Path) -> JsonObject:
    text = _text(file)
    try:
        values = read_toml(text) if file.suffix == ".toml" else (root := read_yaml(text)) and root.value
    except CopydeskError as error:
        raise Invalid(f"{file}: {re.sub(' front matter', '', error.message)}") from None
    return values if isinstance(values, dict) else {}


def _lowered(value: Json) -> Json:
    """Hugo ignores the case of a key."""
    return {key.lower(): _lowered(each) for key, each in value.items()} if isinstance(value, dict) else value
