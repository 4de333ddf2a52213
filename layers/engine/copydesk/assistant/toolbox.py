"""Running one call. Whatever goes wrong becomes a result that the model can correct."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass

import anyio
from pydantic import BaseModel, ValidationError

from copydesk import telemetry
from copydesk.access import User
from copydesk.assistant.events import Events
from copydesk.assistant.frames import Frames
from copydesk.errors import CopydeskError, Fault, Invalid, NotFound
from copydesk.providers.base import Call, Outcome, ToolSpec
from copydesk.tools.tool import Answer, Plain, Tool, ToolContext
from copydesk.wire import JsonObject, unfit
from copydesk.writes.activity import Activity, linked
from copydesk.writes.request import Write
from copydesk.writes.staging import Staging

_WAITS = Plain("Nothing is saved yet. The user must press Confirm; do not report it as done.")
_BY_HAND = Plain("Nothing was saved. The user is shown the text to copy.")
_REMEDIES = {"basedOnVersion": "is required: read the document, and send the version that it has"}


@dataclass(frozen=True)
class Toolbox:
    tools: Sequence[Tool]
    user: User
    context: ToolContext
    staging: Staging
    frames: Frames
    events: Events

    @property
    def specs(self) -> list[ToolSpec]:
        return [tool.spec for tool in self.tools if self.user.holds(tool.role)]

    async def run(self, call: Call) -> Outcome:
        """Each `tool` event gets its `activity`, even when the request is stopped in between."""
        tool = next((tool for tool in self.tools if tool.name == call.name), None)
        self.events.tool(call, tool.label if tool else "Unknown tool")
        activity = Activity(status="failed", summary="Stopped before it was finished. Nothing was changed.")
        try:
            activity, data = await self._result(tool, call)
        except Exception as error:
            rejected = error.details if isinstance(error, Invalid) and error.details else None
            activity = Activity(status="failed", summary=_explained(error), rejected=rejected)
            data = {"status": Plain("failed"), "error": activity.summary}
        finally:
            self.events.activity(call, activity)
            telemetry.count("ToolCalls")
        return Outcome(call, self.frames.render(data, self.context.reading.room), activity.status == "failed")

    async def _result(self, tool: Tool | None, call: Call) -> tuple[Activity, JsonObject]:
        if tool is None:
            names = ", ".join(spec.name for spec in self.specs)
            raise NotFound(f"There is no tool named {call.name[:100]}. The tools are {names}.")
        self.user.require(tool.role, tool.name)
        arguments = self._arguments(tool, call)
        # A tool only reads, so a stop may abandon it. A write, below, always runs to its end.
        result = await anyio.to_thread.run_sync(tool.run, self.context, arguments, abandon_on_cancel=True)
        result = await result if inspect.isawaitable(result) else result
        if isinstance(result, Write):
            activity = await anyio.to_thread.run_sync(self.staging.submit, result, call.id, tool.role)
            return activity, _told(activity)
        return _answered(result), result.data | ({"note": _BY_HAND} if result.proposal else {})

    def _arguments(self, tool: Tool, call: Call) -> BaseModel:
        if problem := "is not a JSON object" if call.arguments is None else unfit(call.arguments):
            raise Invalid(f"What was sent to {tool.name} {problem}. Send the call again.")
        try:
            # Some models send null for each optional argument that they do not use.
            given = {name: value for name, value in (call.arguments or {}).items() if value is not None}
            return tool.arguments.model_validate(self.frames.unframed(given))
        except ValidationError as error:
            faults = [Fault.from_pydantic(each).with_remedy(_REMEDIES) for each in error.errors()]
            raise Invalid.listing(f"The arguments of {tool.name} are wrong", faults) from None


def _explained(error: Exception) -> str:
    if isinstance(error, CopydeskError):
        return error.message
    telemetry.report(error)
    return "The tool failed for a reason of its own, which has been logged."


def _answered(answer: Answer) -> Activity:
    return Activity(
        summary=answer.summary,
        status="proposed" if answer.proposal else "done",
        documents=linked(answer.documents),
        findings=answer.findings,
        proposal=answer.proposal,
    )


def _told(activity: Activity) -> JsonObject:
    """The model's view of a write: never the token, and not the difference that it has just written."""
    told = {
        "status": Plain(activity.status),
        "note": _WAITS if activity.pending else None,
        "summary": activity.summary,
        "version": (activity.documents[0].version or 1) if len(activity.documents) == 1 else None,
        "rejected": "\n".join(f"{each.path}: {each.reason}" for each in activity.rejected or ()),
        "flags": "\n".join(each.message for each in (activity.flags or [])[:10]),
    }
    return {name: value for name, value in told.items() if value}
