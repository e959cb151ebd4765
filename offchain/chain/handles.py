"""Ape's handles on a deployment, built from the package's ABIs so that no compiler is needed."""

from ape.contracts import ContractInstance
from ethpm_types import ContractType

from offchain.chain.artifacts import artifact
from offchain.chain.record import Deployment


class Handles(dict[str, ContractInstance]):
    @classmethod
    def of(cls, deployment: Deployment) -> "Handles":
        return cls({name: _handle(name, address) for name, address in deployment.contracts.items()})

    def __getattr__(self, name: str) -> ContractInstance:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"No contract {name!r}. There are {', '.join(self)}.") from None


def _handle(name: str, address: str) -> ContractInstance:
    contract_type = ContractType.model_validate({"contractName": name, "abi": artifact(name).abi})
    return ContractInstance(address, contract_type)
