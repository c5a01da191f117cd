"""A site of a thousand simulated cameras, against the real server."""
