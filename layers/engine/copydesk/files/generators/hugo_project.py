"""Reads a Hugo project: its configuration, and what it has beside its Markdown that links can depend on."""

import posixpath
from collections.abc import Iterator, Sequence

from copydesk.content.site_generator import LinkHook
from copydesk.files.generators.base import PageInput
from copydesk.files.generators.project import Project, table
from copydesk.files.generators.spelling import plain_folder
from copydesk.wire import Json, JsonObject

_ENDINGS = ("toml", "yaml", "yml", "json")
_WHOLE_CONFIGURATIONS = ("config", "hugo")
# In config/_default, any other file holds the table of its name. These are the tables that matter here.
_TABLES = ("languages", "permalinks", "frontmatter", "params", "module", "markup")
_LINK_HOOKS = ("layouts/_markup/render-link.html", "layouts/_default/_markup/render-link.html")


def read_settings(project: Project) -> JsonObject | None:
    """Its keys are in lower case, since Hugo ignores their case. None for another kind of project."""
    stems = [f"config/_default/{name}" for name in (*_WHOLE_CONFIGURATIONS, *_TABLES)]
    if project.has_folder("content"):  # any program may have a file named config
        stems.append("config")
    stems.append("hugo")
    files = project.existing(f"{stem}.{ending}" for stem in stems for ending in _ENDINGS)
    if not files:
        return None
    settings: JsonObject = {}
    for file in files:
        stem = posixpath.basename(file).partition(".")[0]
        values = _with_lower_keys(project.settings(file))
        settings |= values if stem in _WHOLE_CONFIGURATIONS else {stem: values}
    return settings


def unseen_in(project: Project, settings: JsonObject, pages: Sequence[PageInput]) -> list[str]:
    """The folders of the site that Hugo mounts from elsewhere, or fills from a content adapter."""
    folders = set()
    for target in _mounted_from_elsewhere(table(settings, "module")):
        component, _, folder = target.partition("/")
        if component == "content" or (component == "static" and folder):
            folders.add("/" + folder.removesuffix(".md"))
    beside = {posixpath.dirname(page.file): page.path[:-1] for page in pages}
    for folder, names in beside.items():
        if project.existing([posixpath.join(folder, "_content.gotmpl")]):
            folders.add("/" + "/".join(names))
    return sorted(folders)


def has_link_hook(project: Project, settings: JsonObject) -> LinkHook:
    """Hugo's own hook is on for a site in several languages, unless the site or a theme brings another."""
    options = table(settings, "markup", "goldmark", "renderhooks", "link")
    use = options.get("useembedded", "fallback" if options.get("enabledefault") else "auto")
    if use == "always":
        return "on"
    if settings.get("theme") or table(settings, "module").get("imports") or project.existing(_LINK_HOOKS):
        return "unknown"
    is_multilingual = len(table(settings, "languages")) > 1
    return "on" if use == "fallback" or (use == "auto" and is_multilingual) else "off"


def _mounted_from_elsewhere(module: JsonObject) -> Iterator[str]:
    for mount in _tables(module.get("mounts")):
        source = plain_folder(mount.get("source"))
        target = plain_folder(mount.get("target"))
        is_a_language = target == "content" and source.startswith("content/")
        if source != target and not is_a_language:
            yield target
    for imported in _tables(module.get("imports")):
        for mount in _tables(imported.get("mounts")):
            yield plain_folder(mount.get("target"))


def _tables(values: Json) -> list[JsonObject]:
    return [table(value) for value in values] if isinstance(values, list) else []


def _with_lower_keys(value: Json) -> Json:
    if not isinstance(value, dict):
        return value
    return {key.lower(): _with_lower_keys(child) for key, child in value.items()}
