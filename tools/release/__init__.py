"""Installs, checks and tries the product: what `./run` and `.ci/run` do."""
