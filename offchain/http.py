"""HTTP sessions, set up the same way for every service that the package talks to."""

from urllib.parse import urlsplit

import requests

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class HttpSession(requests.Session):
    """For one service. Without `redirects`, a redirect is a reply like any other."""

    def __init__(self, url: str, *, redirects: bool = True) -> None:
        super().__init__()
        self._redirects = redirects
        # A proxy set in the environment could not reach this machine's loopback.
        self.trust_env = urlsplit(url).hostname not in _LOOPBACK

    def get_redirect_target(self, resp: requests.Response) -> str | None:
        # Requests reads a redirect's whole body, however large, even when told not to follow it.
        return super().get_redirect_target(resp) if self._redirects else None
