"""Describes what programs are written against: names, arguments, commands and flags."""

import dataclasses
import inspect

import typer.main

import gate
from gate.__main__ import app


def python_api():
    return {name: _describe(getattr(gate, name)) for name in gate.__all__}


def command_line(command=None, words="gate"):
    command = command or typer.main.get_command(app)
    found = {words: {each.opts[0]: _option(each) for each in command.params}}
    for name, inner in getattr(command, "commands", {}).items():
        found |= command_line(inner, f"{words} {name}")
    return found


def _describe(kind):
    is_data = dataclasses.is_dataclass(kind)
    ours = [base for base in kind.__mro__ if base.__module__.partition(".")[0] == "gate"]
    names = {name for base in ours for name in vars(base) if name == "__init__" or name[0] != "_"}
    names |= {field.name for field in dataclasses.fields(kind)} if is_data else set()
    return {
        "module": kind.__module__,
        "bases": [base.__name__ for base in kind.__mro__[1:]],
        "members": {name: _member(getattr(kind, name, None)) for name in sorted(names)},
    }


def _member(value):
    if not (inspect.isfunction(value) or inspect.ismethod(value)):
        return None
    parameters = {
        each.name: {
            "position": None if each.kind is each.KEYWORD_ONLY else position,
            "default": None if each.default is each.empty else repr(each.default),
        }
        for position, each in enumerate(inspect.signature(value).parameters.values())
    }
    return {"is_async": inspect.iscoroutinefunction(value), "parameters": parameters}


def _option(option):
    return {
        "variable": option.envvar,
        "default": None if option.required else str(option.default),
        "repeatable": option.multiple or option.nargs == -1,
    }
