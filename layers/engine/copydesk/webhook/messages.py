"""The body of each webhook message: exact values for a program, and a `text` for a chat service."""

import re
import time

from copydesk.store.items import timestamp
from copydesk.store.notices import Notice
from copydesk.wire import Shape
from copydesk.wording import counted

# Chat services have no escape in common, so what any of them would act on is swapped for a look-alike.
_ACTIVE = re.compile(
    r"""
      [<>@\#*_~`\[\]|\\$]   # mentions, channels, links, emphasis, code, spoilers and formulas
    | &(?=\#?\w+;)          # a character reference
    | :(?=\S)               # a scheme, or the name of an emoji
    | \.(?=[^\W\d]|\d+\.\d) # a host's name or number, which is linked even without a scheme
    """,
    re.VERBOSE,
)
# Line breaks and other controls, and what changes the direction of the text after it.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_TO_FULL_WIDTH = 0xFEE0
# A full-width dot still counts as a dot in a host's name.
_ONE_DOT_LEADER = "\u2024"


class ReviewFacts(Shape):
    """What a message is about. Users' words are as they typed them."""

    review_id: str
    title: str
    by: str
    documents: int
    url: str
    problem: str | None = None


class WebhookMessage(Shape):
    """`timestamp` is when the event happened, however much later it is sent."""

    type: str
    timestamp: str
    text: str
    data: ReviewFacts | None = None


def message_of(notice: Notice, studio_url: str) -> WebhookMessage:
    url = f"{studio_url.rstrip('/')}/#/reviews/{notice.review_id}"
    facts = ReviewFacts(
        review_id=notice.review_id,
        title=notice.title,
        by=notice.by,
        documents=notice.documents,
        url=url,
        problem=notice.problem,
    )
    text = f"{_sentence(notice)}\n{url}"
    return WebhookMessage(type=notice.event, timestamp=notice.created_at, text=text, data=facts)


def trial_message(site_name: str) -> WebhookMessage:
    text = f"This is a test. Copydesk will post here about the reviews of “{_as_plain_words(site_name)}”."
    return WebhookMessage(type="webhook.test", timestamp=timestamp(time.time()), text=text)


def _sentence(notice: Notice) -> str:
    """It starts with our own words, since more counts as markup at the start of a line."""
    review = f"“{_as_plain_words(notice.title)}” ({counted(notice.documents, 'document')})"
    person = _as_plain_words(notice.by)
    match notice.event:
        case "review.requested":
            return f"Review requested by {person}: {review}."
        case "review.approved":
            return f"Approved by {person}: {review}."
        case "review.published":
            return f"Published by {person}: {review}."
        case "review.failed":
            return f"Publishing has a problem: {review}. {_as_plain_words(notice.problem or '')}"


def _as_plain_words(text: str) -> str:
    return _ACTIVE.sub(_look_alike, _CONTROLS.sub(" ", text))


def _look_alike(active: re.Match[str]) -> str:
    if active[0] == ".":
        return _ONE_DOT_LEADER
    return chr(ord(active[0]) + _TO_FULL_WIDTH)
