"""One module per command, named after it, with the click command in `command`.

`--help` and `ape run` import every one of them, so they import the chain only inside functions.
"""
