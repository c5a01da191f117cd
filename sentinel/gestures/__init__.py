"""From a hand's recent history to gesture events."""
