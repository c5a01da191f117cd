"""The recipe for the shipped Signal for Help network."""
