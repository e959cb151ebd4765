"""Each release's compiled contracts and deployment plan, and the build of a checkout."""
