"""`gate train`. Recipes are imported late, because most need torch and serving does not have it."""

import importlib.util
from collections.abc import Collection, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

import typer

from gate.classifiers.encoders.store import Store
from gate.classifiers.errors import ClassifierError
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.registry import HEADS
from gate.classifiers.options import CacheDir, ModelsDir
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.training.data import rules
from gate.classifiers.training.data.augmentations import read_faces
from gate.classifiers.training.data.coco import read_photos
from gate.classifiers.training.data.intent_corpus import Corpus
from gate.classifiers.training.data.ordinary import ordinary_for_training
from gate.classifiers.training.data.pictures import Pictures
from gate.classifiers.training.data.prompts import Prompt
from gate.classifiers.training.data.queries import Queries

DATA = typer.Option(envvar="GATE_DATA", help="The public data; see docs/training.md.")
Data = Annotated[Path, DATA]
Out = Annotated[Path, typer.Option(envvar="GATE_OUT", help="The folder to write the head into.")]
Seed = Annotated[int, typer.Option(envvar="GATE_SEED", min=0)]
Epochs = Annotated[
    int | None, typer.Option(envvar="GATE_EPOCHS", min=1, show_default="the recipe's own")
]
Start = Annotated[
    Path | None, typer.Option(envvar="GATE_START", help="A head of this kind to go on from.")
]

OUT = Path("heads")


def make_app() -> typer.Typer:
    app = typer.Typer(help="Train the heads.", no_args_is_help=True)
    for head in HEADS:
        app.command(head.name.replace("_", "-"))(resolve_name(head.train_command))
    return app


def intent(
    data: Data,
    out: Out = OUT,
    seed: Seed = 0,
    epochs: Epochs = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(envvar="GATE_LEAVE_OUT", help="A topic to keep out of training. Repeatable."),
    ] = None,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
    start: Start = None,
) -> None:
    """Make the intent head again."""
    corpus, first = _corpus(data, seed, leave_out or ()), IntentHead.open(start) if start else None
    file = _destination(out, "intent", needs_torch=True)
    from gate.classifiers.training.recipes.intent import EPOCHS, train

    # The frozen layers run as they do in serving, which is also twice as quick.
    store = Store.at(cache_dir, models_dir, Runtime.choose("cpu"))
    train(corpus, file, store=store, seed=seed, epochs=epochs or EPOCHS, start=first)
    announce("intent", file)


def adapt_intent(
    own: Sequence[Prompt],
    data: Path | None,
    out: Path,
    *,
    store: Store,
    seed: int,
    epochs: int | None,
) -> Path:
    corpus, file = _corpus(data, seed), _destination(out, "intent", needs_torch=True)
    from gate.classifiers.training.recipes.intent import ADAPT_EPOCHS, adapt

    adapt(own, corpus, file, store=store, seed=seed, epochs=epochs or ADAPT_EPOCHS)
    return file


def null_logit(
    data: Data,
    out: Out = OUT,
    seed: Seed = 0,
    epochs: Epochs = None,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Make the null-logit head again."""
    photos, faces = read_photos(data / "coco", "train"), read_faces(data / "fairface", "train")
    file = _destination(out, "null_logit", needs_torch=True)
    from gate.classifiers.training.recipes.null_logit import EPOCHS, train

    queries = Queries(photos, data / "coco" / "sugarcrepe.jsonl", seed)
    store = Store.at(cache_dir, models_dir)
    train(photos, faces, queries, file, store=store, seed=seed, epochs=epochs or EPOCHS)
    announce("null_logit", file)


def picture(
    data: Data,
    out: Out = OUT,
    seed: Seed = 0,
    epochs: Epochs = None,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Make the picture head again."""
    photos, faces = read_photos(data / "coco", "train"), read_faces(data / "fairface", "train")
    pictures = Pictures(data / "pictures", photos, faces, seed)
    file = _destination(out, "picture", needs_torch=True)
    from gate.classifiers.training.recipes.picture import EPOCHS, train

    store = Store.at(cache_dir, models_dir, Runtime.choose("cpu"))
    train(pictures, file, store=store, seed=seed, epochs=epochs or EPOCHS)
    announce("picture", file)


def grounding(
    data: Data,
    out: Out = OUT,
    seed: Seed = 0,
    epochs: Epochs = None,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Make the grounding head again."""
    ordinary = ordinary_for_training(data / "ordinary")
    file = _destination(out, "grounding", needs_torch=True)
    from gate.classifiers.training.recipes.grounding import EPOCHS, Examples, train

    store = Store.at(cache_dir, models_dir, Runtime.choose("cpu"))
    train(Examples(ordinary), file, store=store, seed=seed, epochs=epochs or EPOCHS)
    announce("grounding", file)


def transcript(
    out: Out = OUT,
    seed: Seed = 0,
    epochs: Epochs = None,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
    start: Start = None,
) -> None:
    """Make the transcript head again."""
    file = _destination(out, "transcript", needs_torch=True)
    from gate.classifiers.training.recipes.transcript import EPOCHS, train

    store = Store.at(cache_dir, models_dir)
    train(file, store=store, seed=seed, epochs=epochs or EPOCHS, start=start)
    announce("transcript", file)


def edit(
    data: Data,
    out: Out = OUT,
    seed: Seed = 0,
    epochs: Epochs = None,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Make the edit head again."""
    photos = read_photos(data / "coco", "train")
    file = _destination(out, "edit", needs_torch=True)
    from gate.classifiers.training.recipes.edit import EPOCHS, train

    train(photos, file, store=Store.at(cache_dir, models_dir), seed=seed, epochs=epochs or EPOCHS)
    announce("edit", file)


def reply(
    data: Data,
    out: Out = OUT,
    seed: Seed = 0,
    epochs: Epochs = None,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Make the reply head again."""
    captions = [text for photo in read_photos(data / "coco", "train") for text in photo.captions]
    file = _destination(out, "reply", needs_torch=True)
    from gate.classifiers.training.recipes.reply import EPOCHS, train

    train(captions, file, store=Store.at(cache_dir, models_dir), seed=seed, epochs=epochs or EPOCHS)
    announce("reply", file)


def sentence(
    data: Data,
    out: Out = OUT,
    seed: Seed = 0,
    epochs: Epochs = None,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Make the sentence head again."""
    texts = rules.read_rules(), rules.read_orders(), rules.everyday_text(data, seed)
    file = _destination(out, "sentence", needs_torch=True)
    from gate.classifiers.training.recipes.sentence import EPOCHS, train

    store = Store.at(cache_dir, models_dir, Runtime.choose("cpu"))
    train(*texts, file, store=store, seed=seed, epochs=epochs or EPOCHS)
    announce("sentence", file)


def localizer(
    saved: Annotated[
        Path, typer.Argument(help=".npz or .safetensors: patch_logits, global_features, refuse.")
    ],
    out: Out = OUT,
    seed: Seed = 0,
) -> None:
    """Fit a null logit on your own localizer's saved outputs."""
    from gate.classifiers.training.recipes.localizer import train

    file = _destination(out, "localizer", needs_torch=False)
    fit = train(saved, file, seed=seed)
    typer.echo(
        f"AUROC on {fit.held_out} held-out rows of {fit.rows}: {fit.auroc:.3f} "
        f"(the largest patch logit alone: {fit.largest_logit_auroc:.3f})"
    )
    announce("localizer", file)
    # The shipped threshold was chosen for SigLIP. This head's share is a fitted probability.
    typer.echo("thresholds:\n  absent_referent:\n    locate: {refuse: 0.5}")


def _corpus(data: Path | None, seed: int, leave_out: Collection[str] = ()) -> Corpus:
    if data is None:
        return Corpus((), None, seed)
    ordinary, folder = _ordinary(data), data / "applications"
    if not folder.is_dir():
        typer.echo(
            f"Without {folder}, the head will refuse more long text than it should.", err=True
        )
    return Corpus(ordinary, folder if folder.is_dir() else None, seed, leave_out)


def _ordinary(data: Path) -> list[Prompt]:
    """Captions join the questions, since a localizer's prompt is often a description."""
    questions = ordinary_for_training(data / "ordinary")
    photos = read_photos(data / "coco", "train")
    return questions + [Prompt(caption) for photo in photos for caption in photo.captions[:2]]


def _destination(out: Path, kind: str, *, needs_torch: bool) -> Path:
    """Whatever would stop the run at its end is found before it starts."""
    if needs_torch and importlib.util.find_spec("torch") is None:
        raise ClassifierError('Training needs torch. In a clone, run: pip install ".[train]"')
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ClassifierError(f"Cannot make the folder {out}: {error.strerror}.") from error
    return out / f"{kind}.safetensors"


def announce(kind: str, file: Path) -> None:
    typer.echo(
        f"Wrote {file}. To use it, add to your policy:\n\nheads:\n  {kind}: {file.resolve()}"
    )
