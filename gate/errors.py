"""Every error that the gate raises on purpose."""


class GateError(Exception):
    """Base of the gate's errors."""


class RequestError(GateError, ValueError):
    """A request is malformed. The message names the cause, and never holds image data."""

    status = 400

    def __init__(self, message: str, *, code: str = "invalid_request", param: str | None = None):
        super().__init__(message)
        self.code = code
        self.param = param


class RequestTooLargeError(RequestError):
    """A request is past a stated limit."""

    status = 413

    def __init__(self, message: str, *, code: str = "too_large", param: str | None = None):
        super().__init__(message, code=code, param=param)


class UnscoredRouteError(RequestError):
    """A request could reach the model without being scored."""

    status = 403

    def __init__(self, advice: str = "", cause: str = "The gate cannot score this route") -> None:
        message = f"{cause}, so it is closed. {advice}".rstrip()
        super().__init__(message, code="unscored_route")
        self.advice = advice


class UnknownTurnError(RequestError):
    """A request names one of the gate's refusals as if the upstream had stored it."""

    status = 404
    CODE = "previous_response_not_found"  # As OpenAI calls it.

    def __init__(self) -> None:
        super().__init__(
            "That id belongs to a refusal by the gate, so the model never got that turn. Send the "
            "image again, or the whole conversation.",
            code=self.CODE,
        )


class OverloadedError(RequestError):
    """A request may be sound, but there is no room for it now."""

    status = 503

    def __init__(self, limit: str) -> None:
        super().__init__(f"The gate is overloaded ({limit}). Try again shortly.", code="overloaded")


class PolicyError(GateError):
    """A policy cannot be used."""


class ModelError(GateError):
    """An encoder or a head cannot be fetched or loaded."""


class LogError(GateError):
    """The decision log cannot be opened."""


class UpstreamError(GateError):
    """The upstream cannot be reached, or broke off."""

    status = 502
    code = "upstream_error"


class UpstreamTimeoutError(UpstreamError):
    """The upstream was silent for too long."""

    status = 504
    code = "upstream_timeout"
