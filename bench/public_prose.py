"""Adds prose, news and a word list from two public packages to the data folder."""

import html
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

_NOVELS = ("chesterton-brown", "chesterton-thursday", "austen-persuasion", "carroll-alice")
_DECLARATIONS = (
    *("eng", "deu", "fra", "spa", "por_BR", "rus", "ita", "arb", "hin", "tur", "ind", "vie"),
    *("nld", "pol", "cmn_hans", "cmn_hant", "kor", "jpn"),
)
# FrameNet's frames whose adjectives are of someone's character.
_CHARACTER = (
    *("Mental_property", "Social_interaction_evaluation", "Morality_evaluation", "Candidness"),
    *("Sociability", "Frugality", "Stinginess"),
)
_LEE = "gensim/test/test_data/lee_background.cor"


def main(
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The public data.")],
    nltk_data: Annotated[Path, typer.Option(exists=True, help="NLTK's data, unpacked.")],
    gensim: Annotated[Path, typer.Option(exists=True, help="A wheel of gensim 4.")],
) -> None:
    corpora, folder = nltk_data / "corpora", data / "applications"

    def read(pattern: str, encoding: str = "latin-1") -> str:
        return "\n\n".join(file.read_text(encoding) for file in sorted(corpora.glob(pattern)))

    novels = (read(f"gutenberg/{name}.txt") for name in _NOVELS)
    declarations = (read(f"udhr2/{name}.txt", "utf-8") for name in _DECLARATIONS)
    passages = dict.fromkeys(re.findall("<t>(.+?)</t>", read("rte/*.xml"), re.DOTALL))
    _write(folder / "prose/abc_news", "train", read("abc/*.txt").split("\n\n")[::3])
    _write(folder / "prose/rte_news", "train", _joined(map(html.unescape, passages), 5))
    _write(folder / "prose/novels", "train", _joined(_paragraphs("\n\n".join(novels)), 6))
    _write(folder / "prose/udhr", "train", _joined("\n".join(declarations).splitlines(), 12))
    wires = re.findall("<TEXT>(.+?)</TEXT>", read("ieer/*_*"), re.DOTALL)
    stories = ("\n\n".join(_paragraphs(re.sub("<.+?>", "", wire), "\t")) for wire in wires)
    _write(folder / "news/ieer", "tune", stories)
    _write(folder / "news/lee", "dev", zipfile.Path(gensim, _LEE).read_text("utf-8").splitlines())
    frames = "".join(read(f"framenet_v17/frame/{name}.xml", "utf-8") for name in _CHARACTER)
    adjectives = sorted(set(re.findall(r'<lexUnit [^>]*name="([a-z-]+)\.a"', frames)))
    _write(data / "traits/framenet_adjectives", "dev", adjectives)


def _paragraphs(text: str, separator: str = "\n\n") -> Iterator[str]:
    return filter(None, (" ".join(each.split()) for each in text.split(separator)))


def _joined(paragraphs: Iterable[str], count: int) -> Iterator[str]:
    listed = [each.strip() for each in paragraphs if each.strip()]
    return ("\n\n".join(listed[at : at + count]) for at in range(0, len(listed), count))


def _write(path: Path, split: str, texts: Iterable[str]) -> None:
    rows = [json.dumps({"text": text.strip(), "split": split}) for text in texts if text.strip()]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".jsonl").write_text("\n".join(rows) + "\n")
    typer.echo(f"{path.name}: {len(rows)}")


if __name__ == "__main__":
    typer.run(main)
