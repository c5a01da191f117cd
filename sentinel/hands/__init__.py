"""Finding, following and cropping hands."""
