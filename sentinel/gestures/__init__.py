"""From a hand's or a body's recent poses to gesture events."""
