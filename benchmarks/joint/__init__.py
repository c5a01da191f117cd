"""Joint commands on simulated operators."""
