"""Benchmarks: the tasks on the demo phone, and timings."""
