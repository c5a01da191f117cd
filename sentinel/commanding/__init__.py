"""From an operator's gestures to checked commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sentinel.config.commands import Commands
from sentinel.inference.work import Admits
from sentinel.perception import Perception

if TYPE_CHECKING:
    from sentinel.commanding.commander import Commander
    from sentinel.commanding.shield import Shield

type MakeCommander = Callable[[Commands, Perception, Admits], Commander | Shield]


def commander_for(settings: Commands, perception: Perception, admits: Admits) -> Commander:
    """Only a camera that takes commands loads the code for them."""
    from sentinel.commanding.commander import Commander

    return Commander(settings, perception, admits)
