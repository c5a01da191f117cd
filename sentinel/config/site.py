"""The whole of config.yaml."""

from sentinel.config.base import Section
from sentinel.config.recognition import Recognition, Rule


class Config(Section):
    recognition: Recognition = Recognition()
    rules: tuple[Rule, ...] = (Rule(),)
