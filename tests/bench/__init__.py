"""Benchmarks: `make bench` and `make bench-browser`."""
