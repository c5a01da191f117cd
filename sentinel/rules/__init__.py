"""From gestures to alerts."""
