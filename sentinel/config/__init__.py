"""The models of config.yaml, and its reader."""
