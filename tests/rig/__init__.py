"""Emulated machines and shared helpers for the tests and benchmarks."""
