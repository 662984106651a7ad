"""Benchmarks. Each module here with a `run` function is one; `python3 -m bench` runs them."""
