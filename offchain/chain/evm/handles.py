"""Ape's handles on a deployment, built from its own ABIs so that no compiler is needed."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Protocol

from ape.contracts import ContractInstance
from ethpm_types import ContractType

from offchain.chain.evm.artifacts import Artifact
from offchain.errors import MissingFeatureError


class Deployed(Protocol):
    @property
    def contracts(self) -> Mapping[str, str]: ...

    def artifact(self, name: str) -> Artifact: ...


class Handles(dict[str, ContractInstance]):
    @classmethod
    def of(cls, deployment: Deployed) -> "Handles":
        handles = cls()
        for name, address in deployment.contracts.items():
            with suppress(MissingFeatureError):  # A fork's own contract, whose build is lost.
                handles[name] = _handle(deployment.artifact(name), address)
        return handles

    def __getattr__(self, name: str) -> ContractInstance:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"No contract {name!r}. There are {', '.join(self)}.") from None


def _handle(built: Artifact, address: str) -> ContractInstance:
    contract_type = ContractType.model_validate({"contractName": built.name, "abi": built.abi})
    return ContractInstance(address, contract_type)
