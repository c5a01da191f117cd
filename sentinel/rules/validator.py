"""Refuses the commands that a vehicle could not or should not carry out."""

from sentinel.commands import LAND, Command
from sentinel.config.commands import Fence


def objection(command: Command, fence: Fence) -> str | None:
    """A sentence for the dashboard, or None where the command may go."""
    limits, task = command.limits, command.task
    if not limits.may_land and LAND in (command.name, task and task.after.name):
        place = "on water" if limits.scene == "water" else "while the scene is unknown"
        return f"Landing is not allowed {place}."
    if task and task.distance_m > fence.radius_m:
        return f"{task.distance_m:g} m is beyond the fence, at {fence.radius_m:g} m."
    if task and task.time_limit_s and task.distance_m > task.time_limit_s * limits.top_speed_m_s:
        return (
            f"{task.distance_m:g} m cannot be covered in {task.time_limit_s:g} s "
            f"at this scene's top speed of {limits.top_speed_m_s:g} m/s."
        )
    return None
