"""Games and chains that take the same course on every run, for tests and benchmarks."""
