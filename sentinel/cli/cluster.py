"""`sentinel cluster`: makes this machine the head of a cluster, or one of its members."""

import logging
import socket
from typing import Annotated, Literal

import typer

from sentinel.cli.lifetime import until_stopped
from sentinel.cores import usable_cores

log = logging.getLogger(__name__)


def cluster(
    role: Annotated[Literal["head", "join"], typer.Argument(metavar="head|join")],
    address: Annotated[str, typer.Argument(help="The head's, such as 10.0.0.1:6379.")],
    cameras: Annotated[bool, typer.Option(help="Whether cameras may run here.")] = True,
    cores: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The cores to offer. By default, all.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Pieces of footage at once. By default, one a core."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="What to call this machine. By default, its host name.")
    ] = None,
    first_port: Annotated[
        int,
        typer.Option(
            min=0, max=64_000, metavar="N", help="The first of 1,000 to listen on. 0 takes any."
        ),
    ] = 10_000,
) -> None:
    """Start a cluster on this machine, or join one. It runs until it is stopped or dropped."""
    from sentinel.config.cluster import head_address
    from sentinel.workers.cluster.connection import load_ray

    try:
        head_address(address)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    load_ray(may_make_token=role == "head")
    from sentinel.workers.cluster.node import Offer, jobs_for, outwait, running_node

    cores = cores or usable_cores()
    jobs = jobs_for(cores) if jobs is None else jobs
    offer = Offer(name or socket.gethostname(), cores if cameras else 0, jobs, first_port)
    with until_stopped(), running_node(address, offer, is_head=role == "head") as node:
        log.info('"%s" is in the cluster at %s.', offer.name, address)
        outwait(node)
