"""Publishing sources to an explorer that speaks Etherscan's V2 API, with ape-etherscan's client.

The plugin's own `publish_contract` is passed over. It takes the contract from Ape's project and not
from the bytecode that was deployed, waits 17 minutes for an answer, and puts the key in its errors.
"""

import os
import time
from collections.abc import Callable
from typing import Any

import requests
from ape_etherscan.client import ContractClient
from ape_etherscan.exceptions import EtherscanResponseError
from ape_etherscan.types import EtherscanInstance

from offchain.chain.deployment.sources import Source
from offchain.chain.evm.rpc import redact, without_secrets
from offchain.errors import GameError
from offchain.http import HttpSession

ETHERSCAN = "https://api.etherscan.io/v2/api"
KEY_VARIABLE = "ETHERSCAN_API_KEY"  # The plugin reads it.

_ANSWER_SECONDS = 60
_MIT_LICENCE = 3
# Answers that mean "not yet". An explorer indexes a new contract some time after it is mined.
_PASSING = (
    *("pending", "in progress", "rate limit", "busy"),
    "unable to locate contract",  # Etherscan.
    "is not a smart contract",  # Blockscout.
)


class _Session(HttpSession):
    def request(self, method: Any, url: Any, *arguments: Any, **options: Any) -> Any:
        options["timeout"] = _ANSWER_SECONDS
        response = super().request(method, url, *arguments, **options)
        response.raise_for_status()  # The plugin's own retry would send an empty source.
        # The plugin knows a failure only by Etherscan's NOTOK, which Blockscout does not say.
        if str((reply := response.json()).get("status")) == "0":
            raise EtherscanResponseError(response, str(reply.get("result") or reply.get("message")))
        return response


class _Client(ContractClient):
    """Needs no active Ape network."""

    _rate_limit = 3
    _retries = 1


class Explorer:
    def __init__(self, chain_id: int, url: str | None = None, timeout: float = 300) -> None:
        is_etherscan, url = url is None, url or ETHERSCAN
        if not url.startswith(("http://", "https://")):
            raise GameError("--explorer-url is not an http:// or https:// URL.")
        self._keys = os.environ.get(KEY_VARIABLE, "").replace(",", " ").split()
        if is_etherscan and not self._keys:  # Blockscout asks for none.
            raise GameError(f"Set {KEY_VARIABLE} to your key, or use --write to publish by hand.")
        self._url = f"{url}{'&' if '?' in url else '?'}chainid={chain_id}"
        self._timeout = timeout

    def publish(self, address: str, source: Source, constructor_arguments: bytes) -> bool:
        """Returns once the explorer has verified it. False if it had done so before."""
        client = _Client(EtherscanInstance("ethereum", "", self._url, self._url), address)
        client.session = _Session(self._url)
        settings, name = source.standard_json["settings"], source.artifact.name

        def submit() -> str:
            return client.verify_source_code(
                source.standard_json,
                source.compiler,
                contract_name=source.qualified_name,
                optimization_used=settings["optimizer"]["enabled"],
                optimization_runs=settings["optimizer"]["runs"],
                constructor_arguments=constructor_arguments.hex(),
                evm_version=settings.get("evmVersion"),
                license_type=_MIT_LICENCE,
            )

        accepted, answer = self._settled(name, submit)
        if accepted:
            receipt = answer
            _, answer = self._settled(name, lambda: client.check_verify_status(receipt))
        if "already verified" in answer.lower():
            return False
        if not answer.startswith("Pass"):
            raise GameError(f"The explorer refused {name}: {self._hidden(answer)}")
        return True

    def _settled(self, name: str, ask: Callable[[], str]) -> tuple[bool, str]:
        deadline, pause = time.monotonic() + self._timeout, 0.2
        while True:
            accepted, answer = self._answer(ask)
            if not any(words in answer.lower() for words in _PASSING):
                return accepted, answer
            if time.monotonic() > deadline:
                raise GameError(
                    f"Waited {self._timeout:g} s for the explorer to verify {name} "
                    f"({self._hidden(answer)}). Run the command again."
                )
            time.sleep(pause)
            pause = min(pause * 2, 5)

    def _answer(self, ask: Callable[[], str]) -> tuple[bool, str]:
        try:
            return True, ask()
        except EtherscanResponseError as error:
            return False, str(error).removeprefix("Response indicated failure: ")
        except requests.HTTPError as error:
            status = error.response.status_code
            return False, f"{'busy, ' if status == 429 or status >= 500 else ''}HTTP {status}"
        except (requests.RequestException, ValueError, AttributeError):
            raise GameError(
                f"The explorer at {redact(self._url)} gave no answer in Etherscan's API. "
                "Try again, or use --write to publish by hand."
            ) from None

    def _hidden(self, text: str) -> str:
        for key in self._keys:
            text = text.replace(key, "***")
        return without_secrets(text, self._url)[:300]
