"""From a camera's events and packets to alerts, possible signals and their clips."""
