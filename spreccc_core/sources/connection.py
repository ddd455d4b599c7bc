"""HTTP with retries. Every failure leaves as a one-line `ServiceError`."""

from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib import metadata
from typing import Self, TypeVar

import httpx

from spreccc_core.errors import ServiceError
from spreccc_core.sources.service import Service

T = TypeVar("T")

_UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)


class Transient(ServiceError):
    """A failure that asking again may cure."""

    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Divisible(Transient):
    """A failure that asking for less may cure."""


class Slow(Divisible):
    """No answer in time."""


class Connection:
    """Serial requests to the service called `name`."""

    def __init__(self, name: str, service: Service) -> None:
        self._name = name
        self._service = service
        self._reached: set[str] = set()
        try:
            self._client = httpx.Client(headers={"User-Agent": _user_agent()})
        except (ValueError, ImportError, OSError, httpx.InvalidURL) as error:
            raise ServiceError(
                f"The proxy or certificate settings cannot be used: {one_line(error)}"
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ask(
        self,
        url: str,
        read: Callable[[httpx.Response], T],
        *,
        timeout: float,
        body: object = None,
        split_after: int | None = None,
    ) -> T:
        """GET, or POST a JSON `body`, until `read` accepts the reply without raising `Transient`.

        After `split_after` failures that are `Divisible`, the last is raised for the caller.
        """
        attempt, too_big = 0, 0
        while True:
            attempt += 1
            try:
                return read(self._send(url, body, timeout))
            except Transient as failure:
                divisible = isinstance(failure, Divisible)
                too_big += divisible
                last = attempt >= self._service.attempts
                if split_after and divisible and (too_big >= split_after or last):
                    raise
                if last:
                    raise ServiceError(
                        f"{self._name} failed {attempt} times ({failure}). Try again later."
                    ) from failure
                self._wait(attempt, failure.retry_after)

    def _wait(self, attempt: int, retry_after: float) -> None:
        if retry_after > self._service.longest_wait:
            raise ServiceError(
                f"{self._name} asks for a pause of {retry_after / 60:.0f} minutes. Try again then."
            )
        self._service.sleep(max(retry_after, self._service.first_wait * 2 ** (attempt - 1)))

    def _send(self, url: str, body: object, timeout: float) -> httpx.Response:
        try:
            response = self._client.request(
                "GET" if body is None else "POST",
                url,
                json=body,
                timeout=httpx.Timeout(timeout, connect=self._service.connect_timeout),
                follow_redirects=body is None,
            )
        except _UNREACHABLE as error:
            # A service that has answered before is worth waiting for; being offline is not.
            if url in self._reached:
                raise Transient("the connection was lost") from error
            raise ServiceError(
                f"Cannot reach {self._name} at {httpx.URL(url).host} ({one_line(error)}). "
                "Check the network connection."
            ) from error
        except httpx.TimeoutException as error:
            raise Slow("no answer in time") from error
        except httpx.InvalidURL as error:
            raise ServiceError(f'"{url}" is not a valid address.') from error
        except httpx.RequestError as error:
            raise Transient("the reply was cut short") from error
        self._reached.add(url)
        status = response.status_code
        if status in (408, 413, 504):
            raise Slow(f"HTTP {status}", _retry_after(response))
        if status == 429 or status >= 500:
            raise Transient(f"HTTP {status}", _retry_after(response))
        return response


def one_line(message: object) -> str:
    """Someone else's message, cut to fit inside ours."""
    printable = "".join(c if c.isprintable() else " " for c in str(message)[:1000])
    return " ".join(printable.split())[:160] or "no reason given"


def _retry_after(response: httpx.Response) -> float:
    """Seconds to wait. The header holds either a number or a date."""
    value = response.headers.get("Retry-After", "0")
    try:
        return max(0.0, float(value))
    except ValueError:
        pass
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()


def _user_agent() -> str:
    try:
        version = metadata.version("spreccc")
    except metadata.PackageNotFoundError:
        version = "unreleased"
    return f"spreccc/{version} (crystallization conditions from protein sequence)"
