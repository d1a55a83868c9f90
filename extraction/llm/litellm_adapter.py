"""litellm itself: loaded on first use, kept off the network, and its errors put in plain words."""

import functools
import logging
import os
import re
import time
from dataclasses import dataclass, replace
from decimal import Decimal
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from extraction.llm.messages import ModelRequest, Usage

_FETCHED_AT_IMPORT = (
    "MODEL_COST_MAP",
    "ANTHROPIC_BETA_HEADERS",
    "BLOG_POSTS",
    "AUTOROUTER_PRESETS",
    "POLICY_TEMPLATES",
)
_ABOUT_PROTOCOL = re.compile(r"tool|function|response_format|json.?schema|json mode|grammar|structured", re.I)
_ABOUT_LENGTH = re.compile(r"context.(?:length|size|window)|too many (?:input )?tokens|prompt is too long", re.I)
_ABOUT_KEY = re.compile(r"api.?key|credentials", re.I)


class Remedy(Enum):
    WAIT = auto()
    ASK_AGAIN = auto()
    LONGER_REPLY = auto()
    SIMPLER_PROTOCOL = auto()
    SEND_LESS = auto()
    NONE = auto()


@dataclass(frozen=True, slots=True)
class Fault:
    reason: str
    remedy: Remedy
    detail: str = ""
    retry_after: float | None = None


EMPTY_REPLY = Fault("The model sent an empty reply.", Remedy.ASK_AGAIN)


@functools.cache
def litellm() -> Any:
    """Imports it on first use, since that takes seconds, and stops it reading a .env file or fetching prices."""
    os.environ["LITELLM_MODE"] = "PRODUCTION"
    os.environ.update({f"LITELLM_LOCAL_{name}": "True" for name in _FETCHED_AT_IMPORT})
    import litellm as library

    library.disable_hf_tokenizer_download = True
    library.suppress_debug_info = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return library


def fault_of(error: Exception) -> Fault:
    library, detail, status = litellm(), str(error), getattr(error, "status_code", None)
    if isinstance(error, library.Timeout):
        return Fault("The model did not answer in time.", Remedy.WAIT, detail)
    if status == 429:
        return Fault("The model's provider is limiting requests (429).", Remedy.WAIT, detail, _retry_after(error))
    if status in (401, 403) or (status in (None, 500) and _ABOUT_KEY.search(detail)):
        return Fault("The model's provider did not accept the API key.", Remedy.NONE, detail)
    if isinstance(error, library.ContextWindowExceededError) or status == 413 or _ABOUT_LENGTH.search(detail):
        return Fault("The request is too long for the model.", Remedy.SEND_LESS, detail)
    if isinstance(error, library.ContentPolicyViolationError):
        return Fault("The model's provider declined the request.", Remedy.NONE, detail)
    if isinstance(error, library.UnsupportedParamsError) or _is_about_protocol(status, detail):
        return Fault("The model does not support tool calls or JSON schemas.", Remedy.SIMPLER_PROTOCOL, detail)
    if status == 404 or "provider not provided" in detail.lower():
        return Fault("No model was found under that name and address.", Remedy.NONE, detail)
    if status and 400 <= status < 500:
        return Fault(f"The model's provider refused the request ({status}).", Remedy.NONE, detail)
    if re.search("connection ?(?:error|refused)", detail, re.I) and "choices" not in detail:
        return Fault("The model's server could not be reached.", Remedy.WAIT, detail)
    if "choices" in detail:
        return replace(EMPTY_REPLY, detail=detail)
    return Fault(f"The model's server failed ({status or 'no status'}).", Remedy.WAIT, detail, _retry_after(error))


def usage_of(response: Any, model: str, request: ModelRequest) -> Usage:
    """Tokens are estimated where the server counts none, so that the cap on them still holds."""
    counted = getattr(response, "usage", None)
    prompt = getattr(counted, "prompt_tokens", 0) or request.estimated_tokens
    try:
        price = litellm().completion_cost(completion_response=response, model=model)
    except Exception:  # It raises a bare Exception for a model that is not in its list.
        price = None
    cost = Decimal(str(round(price, 8))) if price else None
    return Usage(max(prompt, 0), max(getattr(counted, "completion_tokens", 0) or 0, 0), cost)


def _is_about_protocol(status: int | None, detail: str) -> bool:
    """Whether the error says that tools or schemas are not supported. Local servers say so with status 500."""
    lacking = re.search("support|requires|not implemented", detail, re.I)
    return bool(_ABOUT_PROTOCOL.search(detail) and (status in (400, 404, 422) or lacking))


def _retry_after(error: Exception) -> float | None:
    headers = getattr(error, "litellm_response_headers", None) or getattr(getattr(error, "response", 0), "headers", {})
    text = headers.get("retry-after", "")
    try:
        seconds = (
            float(text) if re.fullmatch(r"[\d.]+", text) else parsedate_to_datetime(text).timestamp() - time.time()
        )
    except ValueError:
        return None
    return max(seconds, 0)
