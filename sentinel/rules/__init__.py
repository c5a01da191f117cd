"""From gestures to alerts and commands."""
