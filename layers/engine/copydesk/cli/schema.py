"""`copydesk schema`: the content model as a JSON file."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.cli.context import Stack, open_site
from copydesk.cli.output import inert
from copydesk.content.fields import Collection, missing_ai_purpose
from copydesk.errors import Invalid
from copydesk.operations.change_fields import impact_of_saving
from copydesk.operations.save_rules import parse_collection
from copydesk.wire import Json, JsonObject, unfit
from copydesk.wording import counted
from copydesk.writes.rules import save_schemas

commands = typer.Typer(help="The content model as a JSON file.", no_args_is_help=True)


@commands.command()
def push(
    file: Path,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say which stored values it would touch.")
    ] = False,
    stack: Stack = None,
) -> None:
    """Create or replace the file's collections. Other collections, and every stored value, stay."""
    collections = _read(file)
    site = open_site(stack)
    for collection in collections:
        for impact in impact_of_saving(site, collection):
            typer.echo(inert(f"In {collection.name}: {impact.message}"))
    if dry_run:
        typer.echo("Nothing was saved.")
        return
    save_schemas(site, Actor(LOCAL_ADMIN), collections, f"Pushed the content model from {file.name}")
    for collection in collections:
        typer.echo(f"Saved {collection.name}.")
    _warn_of_missing_purposes(collections)


@commands.command()
def pull(
    file: Annotated[Path | None, typer.Argument(help="Printed if not given.")] = None, stack: Stack = None
) -> None:
    """Write out the stored content model."""
    collections = [collection.to_json() for collection in open_site(stack).store.schemas.all().values()]
    text = json.dumps({"collections": collections}, ensure_ascii=False, indent=2)
    if file is None:
        typer.echo(text)
    else:
        file.write_text(text + "\n", "utf-8")


@commands.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="The stored model if not given.")] = None,
    stack: Stack = None,
) -> None:
    """Fail if a collection is not valid, or a field that the assistant may write has no purpose."""
    collections = _read(file) if file else list(open_site(stack).store.schemas.all().values())
    if _warn_of_missing_purposes(collections):
        raise typer.Exit(1)
    typer.echo(f"Checked {counted(len(collections), 'collection')}. Every open field has a purpose.")


def _warn_of_missing_purposes(collections: Iterable[Collection]) -> bool:
    missing = [f"{each.name}.{path}" for each in collections for path in missing_ai_purpose(each.fields)]
    for path in missing:
        typer.echo(inert(f"{path} is open to the assistant but has no ai.purpose."), err=True)
    return bool(missing)


def _read(file: Path) -> list[Collection]:
    """All of it is checked before any of it is used."""
    try:
        data = json.loads(file.read_bytes(), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"{file} is not valid JSON: {error}.") from None
    if problem := unfit(data):
        raise Invalid(f"{file} {problem}.")
    return [parse_collection(name, definition) for name, definition in _definitions(data, file).items()]


def _definitions(data: Json, file: Path) -> JsonObject:
    """The file that `pull` writes, collections by name, or a single collection."""
    if isinstance(data, dict) and isinstance(data.get("fields"), list):
        return {data.get("name", file.stem): data}
    listed = data.get("collections", data) if isinstance(data, dict) else data
    if isinstance(listed, dict):
        return listed
    if not (
        isinstance(listed, list)
        and all(isinstance(each, dict) and isinstance(each.get("name"), str) for each in listed)
    ):
        raise Invalid(f'{file} must hold {{"collections": [...]}}, and each collection needs a name.')
    try:
        return _without_repeats([(each["name"], each) for each in listed])
    except ValueError as error:
        raise Invalid(f"In {file}, the collection {error}.") from None


def _without_repeats(pairs: list[tuple[str, Json]]) -> JsonObject:
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise ValueError(f"{repeated[0]} is given twice")
    return dict(pairs)
