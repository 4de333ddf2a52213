"""The reasons that vendors have for failing a call, how to tell each, and what to say about it."""

import re
from typing import NamedTuple

from copydesk.providers.base import ErrorCode


class Cause(NamedTuple):
    """One reason for a failed call, with our sentence about it."""

    code: ErrorCode
    sentence: str
    retryable: bool = False


NO_TOOLS = Cause("tools_unsupported", "The model does not support tool use.")
BILLING = Cause("provider", "The account at the AI provider is out of credit or over its spending limit.")
DAILY_QUOTA = Cause("rate_limited", "Today's quota at the AI provider is used up.")
TOO_LONG = Cause("bad_request", "The conversation is too long for this model. Start a new one.")
OUTPUT_CAP = Cause(
    "bad_request",
    "This model cannot write as many tokens as are asked of it. Set assistant.limits.maxTokens "
    "(COPYDESK_ASSISTANT_LIMITS_MAX_TOKENS) to the model's own limit.",
)
AUTH = Cause("auth", "The AI provider refused the credential. Check it in Setup › AI provider.")
NO_MODEL_ACCESS = Cause(
    "bad_request",
    "This AWS account has no access to the model yet. An AWS administrator can subscribe to it in AWS "
    "Marketplace, by sending it one message from the Bedrock console.",
)
NO_PERMISSION = Cause(
    "auth",
    "AWS does not let this role call the model. It needs bedrock:InvokeModelWithResponseStream, "
    "in every region that serves the model.",
)
NOT_IN_COUNTRY = Cause("bad_request", "The AI provider does not serve the country that this server is in.")
MODERATED = Cause("bad_request", "The AI provider's moderation refused this conversation.")
RATE = Cause("rate_limited", "The AI provider is limiting requests. Try again shortly.", retryable=True)
BUSY = Cause("overloaded", "The AI provider is overloaded. Try again shortly.", retryable=True)
FAULT = Cause("provider", "The AI provider failed. Try again shortly.", retryable=True)
NOT_FOUND = Cause("bad_request", "The AI provider did not find the model. Check its name and the base URL.")
REFUSED = Cause("bad_request", "The AI provider refused the request.")

# These share their status with other causes, so only their wording tells them apart. The first match wins.
_WORDINGS = {
    NO_TOOLS: [
        r"does(?: not|n't) support tools?\b",  # Ollama, Bedrock
        r"that support tool use",  # OpenRouter
        r"function calling is not enabled",  # Gemini
        r"tools'? (?:is|are) not supported",
        r"--enable-auto-tool-choice",  # vLLM
        r"requires --jinja",  # llama.cpp
    ],
    BILLING: [
        r"insufficient_quota",
        r"credit.balance",
        r"spend_limit",
        r"billing_(?:error|hard_limit|not_active)",
        r"INVALID_PAYMENT_INSTRUMENT",  # Bedrock
    ],
    DAILY_QUOTA: [r'"quotaId":"[^"]*PerDay'],
    TOO_LONG: [
        r"context_length_exceeded",
        r"exceeds the (?:available )?context",
        r"(?:prompt|input) is too long",
    ],
    OUTPUT_CAP: [
        r"max_(?:completion_|output_)?tokens\W+(?:is too large|must be less than)",  # OpenAI, Groq
        r"maximum allowed number of output tokens",  # Anthropic
        r"valid range of max_tokens",  # DeepSeek
        r"maximum tokens you requested exceeds",  # Bedrock
        r"maxOutputTokens value of",  # Gemini
    ],
    NO_MODEL_ACCESS: [
        r"aws.marketplace",
        r"don't have access to the model with the specified model ID",
        r"model use case details",
    ],
    NO_PERMISSION: [r"not authorized to perform: bedrock:Invoke"],
    NOT_IN_COUNTRY: [r"unsupported_country", r"user location is not supported"],
    MODERATED: [r"requires moderation"],  # OpenRouter
    AUTH: [r"API_KEY_INVALID"],  # Gemini, with the status 400
    NOT_FOUND: [r"model_not_found", r"model identifier is invalid"],
}
_BY_STATUS = {
    401: AUTH,
    402: BILLING,
    403: AUTH,
    404: NOT_FOUND,
    408: FAULT,
    409: FAULT,
    413: TOO_LONG,
    429: RATE,
    503: BUSY,
    529: BUSY,
}


def cause_of(error_json: str, status: int) -> Cause:
    for cause, patterns in _WORDINGS.items():
        if re.search("|".join(patterns), error_json, re.IGNORECASE):
            return cause
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    return FAULT if status >= 500 else REFUSED
