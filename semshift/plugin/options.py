"""Plugin options: declared once as typed fields, then checked, listed and signed from that."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from semshift.domain.errors import SemshiftError, unknown

__all__ = ["Field", "Options"]

Device = Literal["auto", "cpu", "cuda", "mps"]


class Options(BaseModel):
    """Subclass this with typed fields; users set them with `-o NAME=VALUE`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named sets of values, chosen with `-o preset=NAME`. Other options given beside one win."""

    named_models: ClassVar[tuple[str, ...]] = ()
    """Values of `model` that the workbench offers in place of the scorer's name."""

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> Self:
        given = {name.replace("-", "_"): value for name, value in values.items()}
        if (preset := given.pop("preset", None)) is not None:
            if preset not in cls.presets:
                raise unknown("preset", str(preset), cls.presets)
            given = {**cls.presets[str(preset)], **given}
        if strange := given.keys() - cls.model_fields.keys():
            raise unknown("option", min(strange), cls.model_fields)
        try:
            return cls(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0]) if problem["loc"] else ""
            setting = f"option {name}={given[name]}" if name in given else f"option {name}".strip()
            raise SemshiftError(f"{setting}: {problem['msg'].removeprefix('Value error, ')}.") from error

    @classmethod
    def describe(cls) -> list[tuple[str, str, object, str]]:
        """The name, type, default and help of each option."""
        rows = [
            (
                name,
                _type_name(field.annotation),
                None if field.is_required() else field.default,
                field.description or "",
            )
            for name, field in cls.model_fields.items()
        ]
        if cls.presets:
            meanings = (
                f"{name}: " + (", ".join(f"{key}={value}" for key, value in values.items()) or "the defaults")
                for name, values in cls.presets.items()
            )
            rows.append(("preset", " | ".join(cls.presets), None, "; ".join(meanings)))
        return rows


class GenreOptions(Options):
    """Every scorer takes this option. One that lists it among its own options subclasses this."""

    match_genres: bool = Field(True, description="Compare within the genres that both sides have. false pools them.")


def _type_name(annotation: Any) -> str:
    if get_origin(annotation) is Literal:
        return " | ".join(map(str, get_args(annotation)))
    if members := get_args(annotation):
        return " | ".join(_type_name(member) for member in members if member is not type(None))
    return getattr(annotation, "__name__", str(annotation)).lower()
