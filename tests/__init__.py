"""A regular package, because a dependency installs a `tests` that would hide a namespace one."""
