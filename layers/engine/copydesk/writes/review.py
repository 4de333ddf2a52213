"""What a reviewer sees: the exact difference, and the flags that code raises on it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from copydesk.changes.banned_terms import banned_in
from copydesk.changes.diff import body_hunks, text_hunks
from copydesk.changes.flags import Flag, review_flags
from copydesk.changes.guard.verdict import reasons_to_confirm
from copydesk.content.document import LLMS_TXT, Content, Document
from copydesk.content.fields import Collection, Field
from copydesk.content.style import StyleGuide
from copydesk.content.values import content_differences, is_empty, leaves, slots, texts
from copydesk.store.site import Site
from copydesk.wire import Json, JsonObject, dumps
from copydesk.wording import first_few
from copydesk.writes.plan import Plan

_BODY_BYTES = 4_500_000


class Reviewer:
    """`typed` is what the user wrote in this conversation: a destination in there is no news to them."""

    def __init__(self, site: Site, typed: str = "") -> None:
        self._site = site
        self._typed = typed

    @cached_property
    def _style(self) -> StyleGuide:
        return self._site.style_guide()

    def reach(self, fields: Sequence[Field], before: Content, after: Content) -> list[Flag]:
        return reasons_to_confirm(
            before, after, fields, typed=self._typed, site_url=self._site.settings.site.base_url
        )

    def flags(self, plan: Plan) -> list[Flag]:
        if plan.after.deleted:
            return [Flag("live", "This page is live, and goes offline.")] if plan.live_before else []
        if plan.ref == LLMS_TXT:  # code lists the pages, so only the model's own words need a close look
            return self._text_flags((), _kept_words(plan.before), _kept_words(plan.after))
        found = [*_publishing_flags(plan), *_closed_flags(plan)]
        for before, after in _compared(plan):
            found += self._text_flags(plan.collection.fields, before, after)
        return list(dict.fromkeys(found))

    def between(self, collection: Collection, older: Document | None, newer: Document) -> JsonObject:
        """Two stored versions, in the shape of a proposal's change."""
        before = older.content if older else Content()
        entry = {"ref": newer.ref.to_json(), "baseVersion": older.version if older else 0}
        if older and status_of(older) != status_of(newer):
            entry["status"] = {"before": status_of(older), "after": status_of(newer)}
        flags = [] if newer.deleted else self._text_flags(collection.fields, before, newer.content)
        flags = [*_unconfirmed_flags(newer), *flags]
        return entry | difference(before, newer.content) | {"flags": [flag._asdict() for flag in flags]}

    def change(self, plan: Plan, flags: Sequence[Flag], *, whole: bool = True) -> JsonObject:
        """A publish shows the difference from the live version; `draft` then has the draft's own."""
        first, *draft = _compared(plan)
        entry: JsonObject = {} if plan.ref == LLMS_TXT else {"ref": plan.ref.to_json()}
        entry |= {"baseVersion": plan.change.based_on, **difference(*first, whole=whole)}
        if draft:
            entry["draft"] = difference(*draft[0], whole=whole)
        if plan.changes_live or plan.after.deleted:
            entry["status"] = {"before": status_of(plan.before), "after": status_of(plan.after)}
        return entry | ({"flags": [flag._asdict() for flag in flags]} if flags else {})

    def _text_flags(self, fields: Sequence[Field], before: Content, after: Content) -> list[Flag]:
        found = self.reach(fields, before, after) + review_flags(before, after, fields)
        for banned in banned_in(after, fields, self._style) - banned_in(before, fields, self._style):
            instead = f"; it prefers “{banned.use}”" if banned.use else ""
            found.append(Flag("style", f"Adds “{banned.term}”, which the style guide bans{instead}."))
        return found


def difference(before: Content, after: Content, *, whole: bool = True) -> JsonObject:
    """With `whole` off, a body is given by its hunks alone."""
    fields = [
        {"name": path, "before": old, "after": new, "hunks": text_hunks(_as_text(old), _as_text(new))}
        for path, old, new in content_differences(before, after)
    ]
    if before.body == after.body:
        return {"fields": fields}
    return {"fields": fields, "body": _body_difference(before.body, after.body, whole)}


def _body_difference(before: str, after: str, whole: bool) -> JsonObject:
    """Lambda sends 6 MB at most, and thousands of small edits make hunks far larger than the text."""
    hunks, sides = body_hunks(before, after), {"before": before, "after": after}
    if (size := _bytes(hunks)) > _BODY_BYTES:
        return {"hunks": [[{"op": "remove", "text": before}, {"op": "add", "text": after}]]}
    return (sides if whole and size + _bytes(sides) <= _BODY_BYTES else {}) | {"hunks": hunks}


def _bytes(value: Json) -> int:
    return len(dumps(value).encode())


def status_of(document: Document | None) -> str | None:
    return None if document is None else "deleted" if document.deleted else document.status


def within_bytes(entries: Iterable[JsonObject], budget: int) -> list[JsonObject]:
    """As many as fit, and always the first."""
    taken: list[JsonObject] = []
    for entry in entries:
        budget -= _bytes(entry)
        if taken and budget < 0:
            break
        taken.append(entry)
    return taken


def _compared(plan: Plan) -> list[tuple[Content, Content]]:
    if plan.ref == LLMS_TXT:  # its `seo` only repeats the parts of the text that are kept
        old = plan.before.content.body if plan.before else ""
        return [(Content(body=old), Content(body=plan.after.content.body))]
    draft = (plan.before.content if plan.before else Content(), plan.after.content)
    if plan.live_after is None:
        return [draft]
    live = (plan.live_before.content if plan.live_before else Content(), plan.live_after.content)
    says_more = not draft[0].equals(draft[1]) and not (draft[0].equals(live[0]) and draft[1].equals(live[1]))
    return [live, draft] if says_more else [live]


def _kept_words(llms_txt: Document | None) -> Content:
    return Content(body="\n\n".join(texts(llms_txt.content.seo)) if llms_txt else "")


def _publishing_flags(plan: Plan) -> Iterator[Flag]:
    if plan.before is None or plan.live_after is not plan.after:
        return
    if plan.live_before and plan.live_before.content.equals(plan.after.content):
        yield Flag("unchanged", "The live page already has this content.")
    else:
        yield from _unconfirmed_flags(plan.before)


def _unconfirmed_flags(document: Document) -> Iterator[Flag]:
    if paths := ", ".join(document.unconfirmed):
        yield Flag("unconfirmed", f"The assistant saved this without a confirm: {paths}.")


def _closed_flags(plan: Plan) -> Iterator[Flag]:
    if plan.actor.source != "ai" or plan.before is None or "replace" not in plan.effects:
        return
    old, new = (_closed_values(plan.collection.fields, side.content) for side in (plan.before, plan.after))
    gone = Counter(old.values()) - Counter(new.values())
    moved = []
    for path, value in (each for each in old.items() if new.get(each[0]) != each[1]):
        if gone[value] > 0:
            gone[value] -= 1
            yield Flag("closed_value", f"Removes an item with its closed value {path}: {value[:200]}")
        else:
            moved.append(value[:100])
    if moved:
        yield Flag("closed_value", f"Moves items with their closed values: {first_few(moved, 5)}")


def _closed_values(fields: Sequence[Field], content: Content) -> dict[str, str]:
    closed = (
        slot for slot in slots(fields, content.fields) if not slot.editable and not is_empty(slot.value)
    )
    return {path: _as_text(leaf) for slot in closed for path, leaf in leaves(slot.value, slot.path)}


def _as_text(value: Json) -> str:
    if isinstance(value, list):
        return (
            "\n\n".join(map(_as_text, value))
            if any(isinstance(item, dict) for item in value)
            else dumps(value)
        )
    if isinstance(value, dict):
        return "\n".join(f"{path}: {_as_text(leaf)}" for path, leaf in leaves(value))
    return "" if value is None else value if isinstance(value, str) else dumps(value)
