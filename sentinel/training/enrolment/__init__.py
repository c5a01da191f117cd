"""Learns one operator's hand shapes from short clips."""
