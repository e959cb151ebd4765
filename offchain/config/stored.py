"""Reading a JSON file that some release of the package wrote, perhaps for somebody else."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from offchain.errors import GameError
from offchain.files import parse_json, read_text

Model = TypeVar("Model", bound=BaseModel)


def read_stored(
    path: Path, model: type[Model], *, what: str, version: int, max_bytes: int
) -> Model:
    """`version` is the newest that this package knows."""
    try:
        data = parse_json(read_text(path, max_bytes=max_bytes))
        found = data.get("version") if isinstance(data, dict) else None
        if isinstance(found, int) and found > version:
            raise GameError(f"{path} was written by a newer MemeBeasts. Upgrade to open it.")
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(str(part) for part in fault['loc'])}: {fault['msg']}"
    except ValueError as error:
        cause = str(error)
    raise GameError(f"{path} is not {what} ({cause}).")
