"""Whole-process benchmarks, side by side with what people use instead: docs/benchmarks.md."""
