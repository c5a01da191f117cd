"""Movements of whole arms: waves, commands, and what people do all day."""
