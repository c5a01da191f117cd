"""Sentinel's cost beside two peer stacks and decoding alone. Linux only."""
