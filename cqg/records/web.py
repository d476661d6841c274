"""Asks a server that the user named for JSON. No other part of cqg uses the network."""

from typing import Any

import requests
from requests.adapters import HTTPAdapter, Retry

RETRIES = 4
BACKOFF = 1.0  # seconds, doubled for each retry, where the server sends no Retry-After
PASSING_FAULTS = (429, 500, 502, 503, 504)


class ServerError(RuntimeError):
    """The server did not give what was asked, even after the retries."""


class Server:
    def __init__(self, url: str, timeout: float, headers: dict[str, str]) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError(f"{url} is no server's address: it must start with http:// or https://")
        if not timeout > 0:
            raise ValueError("--timeout must be more than 0")
        self.url, self.timeout, self.session = url, timeout, requests.Session()
        self.session.headers.update({"User-Agent": "cqg (turns SPARQL into English questions)", **headers})
        # No request of cqg's changes anything, so a POST may be repeated too.
        retry = Retry(
            RETRIES,
            backoff_factor=BACKOFF,
            status_forcelist=PASSING_FAULTS,
            allowed_methods=None,
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(max_retries=retry))

    def ask(self, method: str, **options: Any) -> Any:
        """The options are those of `requests`."""
        try:
            response = self.session.request(method, self.url, timeout=self.timeout, **options)
        except requests.RequestException as error:
            # The wrapper's text repeats the whole address, with its query.
            raise ServerError(f"the server did not answer: {getattr(error.args[0], 'reason', error)}") from None
        if not response.ok:
            raise ServerError(f"the server answered {response.status_code}: {response.text[:200]!a}")
        try:
            return response.json()
        except ValueError:
            raise ServerError(f"the server's answer is not JSON: {response.text[:200]!a}") from None
