import shutil

import pytest

from tools import ROOT
from tools.slither_check import findings

FAULTY = """// SPDX-License-Identifier: MIT
pragma solidity 0.8.39;

contract Faulty {
    function bare(address who) external view {
        require(tx.origin == who);
    }

    function explained(address who) external view {
        // This is why.
        // slither-disable-next-line tx-origin
        require(tx.origin == who);
    }

    function unexplained(address who) external view {
        // slither-disable-next-line tx-origin
        require(tx.origin == who);
    }

    function mended(address who) external view {
        // This was why.
        // slither-disable-next-line tx-origin
        require(msg.sender == who);
    }

    function transfer(address, uint256) external {}
}

contract Empty {}
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "ape-config.yaml", root)
    (root / "Faulty.sol").write_text(FAULTY)
    return findings(root, ["Faulty.sol"], {"Faulty": "ERC20", "Empty": "ERC721"})


def test_a_finding_is_reported_unless_it_is_waived(found):
    reported = {line.split()[2] for line in found if line.startswith("tx-origin")}
    assert reported == {"Faulty.bare(address)"}


def test_a_waiver_with_no_reason_or_no_finding_is_reported(found):
    assert {line for line in found if line.startswith("Faulty.sol#")} == {
        "Faulty.sol#16: say in a comment above why this is waived",
        "Faulty.sol#22: there is no tx-origin finding to waive",
    }


def test_a_token_that_breaks_its_standard_is_reported(found):
    assert "Faulty is not ERC20: transfer(address,uint256) -> () should return bool" in found
    assert "Empty is not ERC721: ownerOf(uint256) is missing" in found
