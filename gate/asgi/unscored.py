"""The routes that give no answer about an image, and so pass without being scored."""

import re

from gate.protocols.anthropic import AnthropicMessages
from gate.protocols.base import Protocol
from gate.protocols.bedrock import EMBEDDING_MODELS
from gate.protocols.openai_responses import OpenAIResponses

# Words as common as `files` count only after an API's version, or Vertex AI's location.
_ROOT = r"/(v\d\w*|openai|locations/[^/]+)"
_STORES = (
    rf"{_ROOT}/(files|uploads|conversations|vector_stores|containers|skills|videos"
    r"|cachedContents|fileSearchStores)(/[^:]*)?(:(download|importFile|uploadToFileSearchStore))?$"
)
_STORED_REPLY = r"/(responses|interactions|chat/completions)/[^/]+"
_BATCH = r"/(batches|batchPredictionJobs|async-invoke)"
_PATTERNS = {
    "GET": (
        r"^$|^/v2$|/(models|health)(/|$)|/(healthz|version|ping|info|props|api/tags|api/ps)$",
        rf"{_STORED_REPLY}(/input_items|/messages)?$|{_BATCH}(/[^:]*)?$|/operations/[^/:]+$",
        _STORES,
    ),
    "POST": (
        r"/api/show$|/v2/repository/index$",
        # Token counts.
        r"/messages/count_tokens$|/responses/input_tokens$|:(count|compute)Tokens$|/(de)?tokenize$",
        r"/models/count-tokens:rawPredict$|/model/.+/count-tokens$",
        # Vectors, rankings and other guards.
        r"/(embeddings?|api/embed|moderations|rerank)$|:(embedContent|batchEmbedContents)$",
        rf"/model/{EMBEDDING_MODELS}/invoke$|/models/[^/]*embedding[^/]*:predict$",
        r"/guardrail/.+/apply$|/guardrail-checks/invoke$",
        # Sound, and images that start from no question.
        r"/audio/(speech|transcriptions|translations)$|/images/(generations|variations)$",
        rf"/responses/compact$|({_STORED_REPLY}|{_BATCH}/[^/]+)[/:]cancel$",
        _STORES,
    ),
    "DELETE": (rf"({_STORED_REPLY}|{_BATCH}/[^/]+)$", _STORES),
    "PATCH": (_STORES,),
    "OPTIONS": ("",),
}
_PASSING = {method: re.compile("|".join(each), re.IGNORECASE) for method, each in _PATTERNS.items()}
_ADMINISTERING = re.compile(
    r"/api/(pull|push|create|copy|delete|blobs)\b|/(fine_tuning|organizations?|tunedModels)\b"
    r"|/(un)?load(_lora_adapter)?$|/(sleep|wake_up|reset_prefix_cache)$"
)
_WITH_HISTORY = (
    (re.compile("/responses/(compact|input_tokens)/?$"), OpenAIResponses()),
    (re.compile("/messages/count_tokens/?$"), AnthropicMessages()),
)


def passes(method: str, path: str) -> bool:
    pattern = _PASSING.get("GET" if method == "HEAD" else method)
    return pattern is not None and pattern.search(path.rstrip("/")) is not None


def administers(method: str, path: str) -> bool:
    return _ADMINISTERING.search(path) is not None or (method == "DELETE" and "/models/" in path)


def history_in(path: str) -> Protocol | None:
    """The protocol of a body that gets no answer, but may hold the gate's refusals."""
    return next((each for pattern, each in _WITH_HISTORY if pattern.search(path)), None)
