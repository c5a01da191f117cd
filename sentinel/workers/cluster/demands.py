"""What a camera actor is told of the site, and what it asks of a machine."""

from sentinel.config.site import Config


def settings_for_actors(config: Config) -> Config:
    """No secret of the server's leaves it, and each actor is told only of its own cameras."""
    return Config(
        recognition=config.recognition,
        rules=config.rules,
        evidence=config.evidence.model_copy(update={"store": None}),
        workers=config.workers,
    )


def needs(config: Config, cameras: int) -> tuple[float, float]:
    """The cores, and the share of a GPU, to reserve for so many cameras."""
    settings, recognition = config.cluster, config.recognition
    uses_gpu = recognition.device.startswith("cuda") or recognition.decoder == "cuda"
    share = min(cameras / settings.cameras_per_gpu, 1.0) if uses_gpu else 0.0
    return round(cameras * settings.cores_per_camera, 2), share


def in_words(cores: float, gpus: float) -> str:
    share = f" and {gpus:.0%} of a GPU" if gpus else ""
    return f"{cores:g} {'core' if cores == 1 else 'cores'}{share}"
