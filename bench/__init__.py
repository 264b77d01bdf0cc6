"""Benchmarks. Run each from the top of the repository, as in `python -m bench.mail`."""
