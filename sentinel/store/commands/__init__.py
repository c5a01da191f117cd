"""Gesture commands, from a worker's report to the outbox."""
