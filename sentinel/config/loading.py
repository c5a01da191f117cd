"""Reads config.yaml."""

import codecs
import os
from pathlib import Path

from pydantic import SecretStr, ValidationError

from sentinel.config.advice import advise
from sentinel.config.camera import Camera
from sentinel.config.commands import Commands
from sentinel.config.document import Document, Problem, slips_in
from sentinel.config.evidence import EvidenceSettings, EvidenceStore
from sentinel.config.footage import Footage
from sentinel.config.server import Server
from sentinel.config.site import Config, Database
from sentinel.errors import SentinelError
from sentinel.paths import is_absent

DEFAULT_PATH = Path("config.yaml")


def load_config(path: Path | None) -> Config:
    """Without a path, reads ./config.yaml if there is one, and otherwise gives the defaults."""
    if path is None and is_absent(DEFAULT_PATH):
        return Config()
    path = path or DEFAULT_PATH
    text = _read_text(path)
    document = Document(text)
    config = None if document.problems else _validate(document)
    if config is None:
        problems = slips_in(text) or sorted(document.problems, key=lambda problem: problem.line)
        raise SentinelError("\n".join(_describe(problem, path) for problem in problems))
    return _with_paths_from(path.absolute().parent, config)


def _read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise SentinelError(
            f'Cannot read the configuration "{path}": {error.strerror}. '
            "Check the path and its permissions."
        ) from None
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SentinelError(f"{path}, line {line}: This is not UTF-8. Save it as UTF-8.") from None


def _validate(document: Document) -> Config | None:
    try:
        return Config.model_validate({} if document.values is None else document.values)
    except ValidationError as failure:
        for error in failure.errors():
            # Pydantic also calls a list too short when its entries are there but were refused.
            if not (error["type"] == "too_short" and error["input"]):
                document.complain(*advise(error))
    return None


def _describe(problem: Problem, path: Path) -> str:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem.location)
    place = f"{path}, line {problem.line}" + (f", {key.removeprefix('.')}" if key else "")
    return f"{place}: {problem.advice}"


def _with_paths_from(folder: Path, config: Config) -> Config:
    recognition = config.recognition
    models = {
        "detector": _model_from(folder, recognition.detector),
        "models": tuple(_model_from(folder, model) for model in recognition.models),
    }
    return config.model_copy(
        update={
            "cameras": tuple(_camera_from(folder, camera) for camera in config.cameras),
            "recognition": recognition.model_copy(update=models),
            "database": _database_from(folder, config.database),
            "evidence": _evidence_from(folder, config.evidence),
            "footage": _footage_from(folder, config.footage),
            "server": _server_from(folder, config.server),
        }
    )


def _camera_from(folder: Path, camera: Camera) -> Camera:
    if camera.commands:
        camera = camera.model_copy(update={"commands": _commands_from(folder, camera.commands)})
    source = camera.url.get_secret_value()
    if "://" in source or source.isdecimal():
        return camera
    return camera.model_copy(update={"url": SecretStr(_path_from(folder, source))})


def _commands_from(folder: Path, commands: Commands) -> Commands:
    if joint := commands.joint:
        enrolment, model = _path_from(folder, joint.enrolment), _model_from(folder, joint.model)
        joint = joint.model_copy(update={"enrolment": enrolment, "model": model})
    models = tuple(_model_from(folder, model) for model in commands.models)
    scene_model = commands.scene_model and _model_from(folder, commands.scene_model)
    return commands.model_copy(
        update={"joint": joint, "models": models, "scene_model": scene_model}
    )


def _model_from(folder: Path, model: str) -> str:
    """A bare name that is not beside the file is left for the model search to find."""
    if model in ("auto", "yolo", "mediapipe"):
        return model
    path = _path_from(folder, model)
    return path if Path(model).name != model or os.path.lexists(path) else model


def _evidence_from(folder: Path, evidence: EvidenceSettings) -> EvidenceSettings:
    if not (evidence.store and evidence.store.folder):
        return evidence
    store = EvidenceStore(folder=Path(_path_from(folder, str(evidence.store.folder))))
    return evidence.model_copy(update={"store": store})


def _footage_from(folder: Path, footage: Footage) -> Footage:
    folders = tuple(Path(_path_from(folder, str(each))) for each in footage.folders)
    return footage.model_copy(update={"folders": folders})


def _server_from(folder: Path, server: Server) -> Server:
    files = {"certificate": server.certificate, "key": server.key}
    paths = {key: _path_from(folder, file) for key, file in files.items() if file}
    return server.model_copy(update=paths)


def _database_from(folder: Path, database: Database) -> Database:
    scheme, _, file = (database.url.get_secret_value() if database.url else "").partition(":///")
    if scheme != "sqlite":
        return database
    return Database(url=SecretStr(f"sqlite:///{_path_from(folder, file)}"))


def _path_from(folder: Path, written: str) -> str:
    # Unlike Path.expanduser, this leaves a file name that merely starts with "~" alone.
    return str(folder / os.path.expanduser(written))  # noqa: PTH111
