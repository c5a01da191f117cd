"""The machines that watch cameras: this one, or those of the cluster."""

from sentinel.server.api.base import Output, api_blueprint, needs
from sentinel.server.site import current_site
from sentinel.store.records import CameraState, Machine

blueprint = api_blueprint("machines")

_CLOCK_TOLERANCE_S = 2.0


class PlacedCameraOut(Output):
    id: str
    title: str
    state: CameraState
    detail: str


class MachineOut(Output):
    name: str
    is_alive: bool
    cores: float
    """Those that cameras may take."""
    cores_used: float
    """By its camera workers, over the last 10 s."""
    cores_reserved: float
    """For its camera workers, by Ray. 0 outside a cluster."""
    clock_ahead_s: float
    """Of the server's clock. 0 while it has no cameras."""
    is_clock_wrong: bool
    cameras: list[PlacedCameraOut]


class MachinesOut(Output):
    is_cluster: bool
    machines: list[MachineOut]
    """Empty while nothing is known of them."""
    unplaced: list[PlacedCameraOut]
    """The cameras that no machine has."""


@blueprint.get("/machines")
@needs("viewer")
@blueprint.output(MachinesOut)
def list_machines() -> MachinesOut:
    """List the machines, each with its cameras."""
    site = current_site()
    cameras = {
        camera.id: PlacedCameraOut(
            id=camera.id, title=camera.title, state=status.state, detail=status.detail
        )
        for camera, status in site.board.standing()
    }
    machines = [
        _described(machine, [cameras.pop(key) for key in machine.cameras if key in cameras])
        for machine in site.board.machines
    ]
    is_cluster = bool(site.config.cluster.address)
    return MachinesOut(is_cluster=is_cluster, machines=machines, unplaced=[*cameras.values()])


def _described(machine: Machine, cameras: list[PlacedCameraOut]) -> MachineOut:
    return MachineOut(
        name=machine.name,
        is_alive=machine.is_alive,
        cores=machine.cores,
        cores_used=machine.cores_used,
        cores_reserved=machine.cores_reserved,
        clock_ahead_s=machine.clock_ahead_s,
        is_clock_wrong=abs(machine.clock_ahead_s) > _CLOCK_TOLERANCE_S,
        cameras=cameras,
    )
