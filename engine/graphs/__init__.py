"""Kernels on plain graphs: `n` nodes, and `edges` as rows of two node indices."""
