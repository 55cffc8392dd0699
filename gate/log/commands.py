"""`gate log`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import orjson
import typer

from gate.errors import LogError
from gate.log import erasure, search
from gate.log.archive import Archive, as_folder, is_url
from gate.log.explanation import explain
from gate.log.hashing import Hasher

_FACTS = ("time", "tenant", "model", "protocol", "caller_request_id")

app = typer.Typer(help="Search the decision log, and erase from it.", no_args_is_help=True)

LogDir = Annotated[
    str, typer.Option(envvar="GATE_LOG_DIR", help="The log's folder, or its archive's URL.")
]
User = Annotated[str, typer.Option(help="All the decisions of the end user with this id.")]


@app.command()
def show(
    wanted: Annotated[
        str, typer.Argument(metavar="ID", help="A reference, or any id that the client saw.")
    ] = "",
    user: User = "",
    log_dir: LogDir = "gate-logs",
    as_json: Annotated[bool, typer.Option("--json", help="Print each row as JSON.")] = False,
) -> None:
    """Say what was decided, and why. Exits with 1 if nothing is found."""
    if bool(wanted) == bool(user):
        raise typer.BadParameter("give either an ID or --user.")
    user_hash = _hash(user, log_dir)
    with as_folder(log_dir) as folder:
        if user:
            rows = search.with_replies(folder, erasure.ids_of_user(folder, user_hash))
        else:
            rows = search.find(folder, wanted)
    for row in rows:
        typer.echo(orjson.dumps(row | {"explanation": explain(row)}) if as_json else _shown(row))
    if not rows:
        typer.echo(f"Not in the log: {wanted or user}", err=True)
        raise typer.Exit(1)


@app.command()
def erase(
    ids: Annotated[
        list[str] | None, typer.Argument(help="Decision ids, or - to read standard input.")
    ] = None,
    user: User = "",
    log_dir: LogDir = "gate-logs",
) -> None:
    """Erase decisions, and those on their replies. Exits with 1 if an id is not in the log."""
    if ids == ["-"]:
        ids = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace").split()
    elif not (ids or user):
        raise typer.BadParameter("give decision ids, or --user.")
    ids, user_hash = ids or [], _hash(user, log_dir)
    if is_url(log_dir):
        erased = Archive(log_dir).erase(ids, user_hash)
    else:
        erased = erasure.erase(Path(log_dir), ids, user_hash)
    typer.echo(f"Rows erased: {erased.total()}")
    missing = [each for each in ids if each.lower() not in erased] + [user] * bool(
        user and not erased
    )
    if missing:
        typer.echo(f"Not in the log: {', '.join(missing)}", err=True)
        raise typer.Exit(1)


def _hash(user: str, log_dir: str) -> str:
    if not user:
        return ""
    if key := os.environ.get("GATE_LOG_KEY", "").strip():
        return Hasher(key.encode()).of_user(user)
    if is_url(log_dir) or (hasher := Hasher.kept_in(Path(log_dir))) is None:
        raise LogError("--user needs the key that the log was written with. Set GATE_LOG_KEY.")
    return hasher.of_user(user)


def _shown(row: search.Row) -> str:
    facts = ", ".join(f"{name.replace('_', ' ')} {row[name]}" for name in _FACTS if row.get(name))
    parts = (f"  {heading}: {text}" for heading, text in explain(row).items())
    lines = (
        f"Decision {row['id']}",
        f"  {facts}",
        *(each.replace("\n", "\n    ") for each in parts),
    )
    return "".join(c if c.isprintable() or c == "\n" else " " for c in "\n".join(lines)) + "\n"
