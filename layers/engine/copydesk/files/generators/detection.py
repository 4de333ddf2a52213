"""Finds the generator that builds a folder: by its configuration, or by its files."""

from collections.abc import Mapping
from typing import NamedTuple

from copydesk.content.site_generator import UNKNOWN_GENERATOR, guess_generator
from copydesk.errors import Invalid
from copydesk.files.generators.base import Generator
from copydesk.files.generators.project import Project
from copydesk.files.generators.registry import GENERATORS, generator_named
from copydesk.files.keys import named
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.toml_editor import read_toml
from copydesk.files.tree import FileTree
from copydesk.files.yaml_reader import read_yaml
from copydesk.wire import Json

# Far enough to get from src/content/docs/fr to its project.
_FOLDERS_ABOVE = 4


class Detection(NamedTuple):
    """The generator of a folder, and a sentence on how it was found."""

    generator: Generator
    explanation: str


def detect(tree: FileTree, files: Mapping[str, MarkdownFile]) -> Detection:
    try:
        generator = _configured(tree)
    except Invalid as error:
        return _guessed(tree, files, cause=f"of {error.message}")
    if generator is None or generator.project is None:
        return _guessed(tree, files, cause="no generator's configuration is in or above the folder.")
    where = generator.project.tree.root
    return Detection(generator, f"URLs follow the {type(generator).__name__} configuration in {where}.")


def _configured(tree: FileTree) -> Generator | None:
    for levels in range(min(_FOLDERS_ABOVE, len(tree.root.parents)) + 1):
        above = tree.above(levels)
        project = Project(above, tree.root.relative_to(above.root).parts, _values_in)
        for kind in GENERATORS:
            generator = kind.configured_in(project)
            if generator:
                return generator
    return None


def _values_in(file: str, text: str) -> Json:
    if file.endswith(".toml"):
        return read_toml(text)
    root = read_yaml(text)  # which reads JSON too
    return root.value if root else None


def _guessed(tree: FileTree, files: Mapping[str, MarkdownFile], cause: str) -> Detection:
    keys: set[str] = set()
    for file in files.values():
        keys.update(named(file.values, ()))
    paths = [f"{tree.root.name}/{path}" for path in files]
    name = guess_generator(paths, keys, has_toml=any(file.language == "toml" for file in files.values()))
    if name == UNKNOWN_GENERATOR:
        return Detection(Generator(), f"URLs follow the folders, because {cause}")
    kind = generator_named(name)
    return Detection(kind(), f"URLs follow {kind.__name__}'s defaults, because {cause}")
