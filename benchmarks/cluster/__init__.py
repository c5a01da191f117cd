"""Kills and cuts off the machines of a cluster, and counts the alerts that come through."""
