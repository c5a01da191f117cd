"""Deletes what is old or over its size limit, and spares what is still needed."""
