"""`gate models`."""

import typer

from gate.classifiers.encoders.registry import ENCODERS
from gate.classifiers.encoders.store import Store
from gate.classifiers.options import CacheDir, ModelsDir

app = typer.Typer(help="Manage the encoders.", no_args_is_help=True)


@app.command()
def pull(cache_dir: CacheDir = None, models_dir: ModelsDir = None) -> None:
    """Fetch, verify and prepare the encoders. After this the gate starts offline."""
    store = Store.at(cache_dir, models_dir)
    for recipe in (encoder.recipe for encoder in ENCODERS):
        typer.echo(f"{recipe.checkpoint.repository} is ready in {store.prepare(recipe)}", err=True)
