"""MemeBeasts off the chain: the rules, a client, services, the page and the commands."""

from offchain import moved

moved.install()
