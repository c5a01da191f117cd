"""The ways of holding clips out. They stand apart so that --help need not load the readers."""

from typing import Literal

SplitProtocol = Literal["subject-independent", "uniform"]
