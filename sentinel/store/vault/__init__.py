"""The evidence store: a shared folder or a bucket, to which finished clips are moved."""
