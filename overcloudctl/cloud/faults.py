"""What a failed request means. Reads are retried, here and nowhere else; writes never are."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import TypeVar

import tenacity
from heatclient import exc as heat_errors
from keystoneauth1 import exceptions as keystone_errors
from openstack import exceptions as sdk_errors

from overcloudctl.errors import CloudUnavailable, InputError, OvercloudError, Refused
from overcloudctl.model.stack import LostReply

LOG = logging.getLogger(__name__)
T = TypeVar("T")

READ_ATTEMPTS = 6
RETRY_WINDOW = 180.0
"""Seconds after which a read is not tried again, so that stalls do not add up."""

# A truncated or foreign body surfaces as one of these when it is decoded.
_GARBLED = (ValueError, LookupError, AttributeError, TypeError)
_FAULTS = (
    heat_errors.BaseException,
    keystone_errors.ClientException,
    sdk_errors.SDKException,
    OSError,
    *_GARBLED,
)
_USER_ERRORS_SENT_AS_500 = ("InvalidRestrictedAction", "ConflictingMergeStrategyForParam")


class Missing(InputError):
    """The cloud answered 404."""


@dataclass(frozen=True)
class _Fault:
    message: str
    status: int | None = None
    heat_type: str | None = None
    """The exception's name, if Heat itself wrote the reply and not a proxy before it."""
    timed_out: bool = False
    transient: bool = False


def read(what: str, request: Callable[[], T], seconds: float = RETRY_WINDOW) -> T:
    """Make a request that is safe to repeat. ``what`` completes "Could not ..."."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda e: isinstance(e, _FAULTS) and _fault(e).transient),
        stop=tenacity.stop_after_attempt(READ_ATTEMPTS) | tenacity.stop_after_delay(seconds),
        wait=tenacity.wait_exponential(multiplier=0.1) + tenacity.wait_random(max=0.1),
        before=lambda state: LOG.debug("Attempt %d to %s", state.attempt_number, what),
        reraise=True,
    )
    try:
        return retrying(request)
    except _FAULTS as error:
        raise _as_error(what, _fault(error)) from None


def write(what: str, request: Callable[[], object]) -> LostReply | None:
    """Make a request once. It raises only if the request certainly changed nothing."""
    LOG.debug("Asking to %s", what)
    try:
        request()
    except _FAULTS as error:
        fault = _fault(error)
        # Only a refusal proves anything. Even TLS can fail after the request has gone out.
        if fault.status and not fault.transient:
            raise _as_error(what, fault) from None
        final = fault.heat_type is not None and not fault.timed_out
        return LostReply(fault.message, fault.timed_out, final)
    return None


def _fault(error: BaseException) -> _Fault:
    if isinstance(error, heat_errors.HTTPException):
        detail = error.error["error"] if isinstance(error.error["error"], dict) else {}
        heat_type = detail.get("type")
        return _http_fault(int(error.code), detail.get("message") if heat_type else None, heat_type)
    if isinstance(error, keystone_errors.NotFound) and "token" in error.message:
        return _http_fault(HTTPStatus.UNAUTHORIZED, error.message)  # Keystone, of an expired one
    if isinstance(error, keystone_errors.HttpError):
        return _http_fault(error.http_status, error.message)
    if isinstance(error, sdk_errors.HttpException) and error.status_code:
        return _http_fault(error.status_code, error.details)
    # A failure to discover Keystone's version hides the TLS failure that caused it.
    if any(isinstance(each, keystone_errors.SSLError) for each in (error, error.__context__)):
        advice = "If the cloud has its own authority, give --os-cacert."
        return _Fault(f"{_without_client_internals(error)}\n{advice}")
    if isinstance(error, keystone_errors.EmptyCatalog):
        return _Fault("the service catalog is empty. Do the credentials name a project?")
    if isinstance(error, keystone_errors.ConnectTimeout):  # also raised for a read timeout
        return _Fault(str(error), timed_out=True, transient=True)
    if isinstance(error, keystone_errors.ConnectionError | keystone_errors.DiscoveryFailure):
        return _Fault(_without_client_internals(error), transient=True)
    if isinstance(error, _GARBLED):
        return _Fault("the reply could not be understood", transient=True)
    return _Fault(str(error))


def _http_fault(status: int, message: str | None, heat_type: str | None = None) -> _Fault:
    if heat_type in _USER_ERRORS_SENT_AS_500:
        status = HTTPStatus.BAD_REQUEST
    return _Fault(
        message=str(message)
        if message and status < 500
        else f"HTTP {status} {message or ''}".strip(),
        status=status,
        heat_type=heat_type,
        timed_out=status == HTTPStatus.GATEWAY_TIMEOUT or heat_type == "MessagingTimeout",
        transient=status >= 500 or status == HTTPStatus.TOO_MANY_REQUESTS,
    )


def _without_client_internals(error: BaseException) -> str:
    """The address and the socket's own word, without the three wrappers that lie between."""
    cause = error
    while (deeper := cause.__cause__ or cause.__context__) is not None:
        cause = deeper
    address = str(error).partition(": ")[0]
    return address if cause is error else f"{address}: {getattr(cause, 'strerror', 0) or cause}"


def _as_error(what: str, fault: _Fault) -> OvercloudError:
    message = f"Could not {what}: {fault.message.strip()}"
    match fault.status:
        case HTTPStatus.BAD_REQUEST | HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            return InputError(message)
        case HTTPStatus.NOT_FOUND if fault.heat_type:
            return Missing(message)
        case HTTPStatus.CONFLICT:
            return Refused(message)
        case HTTPStatus.UNAUTHORIZED | HTTPStatus.FORBIDDEN:
            return CloudUnavailable(f"{message}\nThe cloud rejected the credentials.")
    return CloudUnavailable(message, transient=fault.transient)
