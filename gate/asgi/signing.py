"""Signs requests to Amazon Bedrock with the gate's own AWS credentials."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from gate.asgi.callers import KEY_HEADERS
from gate.asgi.forwarding import Destination, Forward
from gate.errors import GateError, UpstreamError
from gate.upstream import UpstreamReply

_OPTION = "--upstream-aws-region"
_REPLACED = (b"authorization", b"x-amz-date", b"x-amz-content-sha256", *KEY_HEADERS)
_SIGNED = re.compile(rb"content-type$|x-amzn?-(?!trace-id)")


class UnknownCallerError(UpstreamError):
    status = 403
    code = "unknown_caller"


class UnsignableError(UpstreamError):
    status = 413
    code = "too_large"


class Signer:
    """Finds credentials as any AWS SDK does, and botocore renews those that expire."""

    def __init__(self, region: str) -> None:
        try:
            import botocore.exceptions
            import botocore.session
        except ImportError:
            raise GateError(
                f'{_OPTION} needs the bedrock extra: pip install ".[bedrock]"'
            ) from None
        self._region = region
        self._faults = (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError)
        try:
            self._credentials = botocore.session.get_session().get_credentials()
        except self._faults as error:
            raise GateError(f"{_OPTION}: cannot load AWS credentials: {error}") from error
        if self._credentials is None:
            raise GateError(
                f"{_OPTION}: no AWS credentials were found. Give the gate a role, a profile, or "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            )

    def signing(
        self, destination: Destination, origin: object, *, is_known: bool, most_bytes: int
    ) -> Destination:
        """The gate lends its credentials, so only to a caller that `is_known`."""

        @asynccontextmanager
        async def send(forward: Forward) -> AsyncIterator[UpstreamReply]:
            if not is_known:
                raise UnknownCallerError(
                    "The gate signs requests only for callers whose key a tenant lists. Send "
                    "yours as a bearer token."
                )
            body = await _whole(forward.body, most_bytes)
            async with destination(
                await asyncio.to_thread(self._sign, forward, origin, body)
            ) as reply:
                yield reply

        return send

    def _sign(self, forward: Forward, origin: object, body: bytes) -> Forward:
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest

        kept = [each for each in forward.headers if each[0] not in _REPLACED]
        signed = {k.decode(): v.decode(errors="replace") for k, v in kept if _SIGNED.match(k)}
        request = AWSRequest(forward.method, forward.url(origin), signed, body)
        try:
            credentials = self._credentials.get_frozen_credentials()
        except (*self._faults, RuntimeError) as error:
            cause = type(error).__name__
            raise UpstreamError(
                f"The gate could not renew its AWS credentials ({cause})."
            ) from error
        SigV4Auth(credentials, "bedrock", self._region).add_auth(request)
        headers = [each for each in kept if not _SIGNED.match(each[0])]
        headers += [
            (name.lower().encode(), value.encode()) for name, value in request.headers.items()
        ]
        return replace(forward, headers=headers, body=body)


async def _whole(body: bytes | AsyncIterator[bytes], most_bytes: int) -> bytes:
    """A signature covers the body, so that of an unscored route cannot be relayed as it comes."""
    if isinstance(body, bytes):
        return body
    data = bytearray()
    async for chunk in body:
        data += chunk
        if len(data) > most_bytes:
            raise UnsignableError(
                f"The body is over the limit of {most_bytes:,} bytes (--max-body-bytes)."
            )
    return bytes(data)
