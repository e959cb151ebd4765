"""Mutation testing of the Solidity rules and guards. See docs/security.md."""
