"""Flags, derived from the settings' own declarations."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from ontodex.settings import Settings

_Command = TypeVar("_Command", bound=Callable[..., Any])

_TYPES: dict[Any, Any] = {int: int, float: float, Path: click.Path(path_type=Path)}


def flags(
    *models: type[Settings], without: Collection[str] = (), environment: bool = False
) -> Callable[[_Command], _Command]:
    """A flag that is not given arrives as None or (), so that a preset can fill it in."""

    def decorate(command: _Command) -> _Command:
        fields = {name: field for model in models for name, field in model.model_fields.items()}
        for name in reversed([name for name in fields if name not in without]):
            command = _option(name, fields[name], environment)(command)
        return command

    return decorate


def given(values: Mapping[str, Any], model: type[Settings]) -> dict[str, Any]:
    """The flags of `model` that were given."""
    own = {name: values.get(name) for name in model.model_fields}
    return {name: value for name, value in own.items() if value is not None and value != ()}


def _option(name: str, field: FieldInfo, environment: bool) -> Callable[[_Command], _Command]:
    flag = "--" + name.replace("_", "-")
    kinds = field.annotation, *get_args(field.annotation)
    choices = [one for kind in kinds if get_origin(kind) is Literal for one in get_args(kind)]
    help, default = (field.description or "").replace("`", ""), field.default
    options: dict[str, Any] = {"default": None}
    if bool in kinds:
        flag = f"{flag}/--no-{flag[2:]}" if default else flag
        options["is_flag"] = True
    elif get_origin(field.annotation) is tuple:
        options, help = {"multiple": True}, f"{help} Repeat it for each."
    else:
        known = next((_TYPES[kind] for kind in kinds if kind in _TYPES), str)
        options["type"] = click.Choice(choices) if choices else known
        help += "" if default is None else f" Default: {default}."
    if environment:
        options |= {"envvar": f"ONTODEX_{name.upper()}", "show_envvar": True}
    names = [flag[1:], flag] if len(name) == 1 else [flag]
    return click.option(*names, name, help=help, **options)
