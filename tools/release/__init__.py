"""Installs, checks, builds and tries the product: what `./run`, `.ci/run` and a release do."""
