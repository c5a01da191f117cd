"""Finding, fetching and running models."""

from sentinel.inference import telemetry

telemetry.switch_off()
