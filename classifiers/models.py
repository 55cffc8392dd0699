"""The heads that a policy names, loaded, with the encoders that they share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gate.classifiers.encoders.registry import ENCODERS
from gate.classifiers.encoders.store import Store
from gate.classifiers.file_versions import FileVersion, version_of
from gate.classifiers.heads.base import E, H
from gate.classifiers.heads.registry import open_heads


class Models:
    """The text encoder loads at once. The image encoders are large, and load when first needed."""

    def __init__(self, store: Store, paths: Mapping[str, Path]) -> None:
        self.store = store
        self._versions = _versions(paths)
        self._encoders: dict[type[Any], Any] = {}
        self._heads: dict[str, Any] = {}
        for head, file in list(open_heads(paths)):  # A wrong file is found before any download.
            self._heads[head.name] = head(file, self)
        self.fingerprints: dict[str, str] = {n: h.fingerprint for n, h in self._heads.items()}

    def head(self, kind: type[H]) -> H:
        head: H = self._heads[kind.name]
        return head

    def has(self, kind: type[H]) -> bool:
        return kind.name in self._heads

    def encoder(self, kind: type[E]) -> E:
        if kind not in self._encoders:
            self._encoders[kind] = kind(self.store)
        encoder: E = self._encoders[kind]
        return encoder

    def are_from(self, paths: Mapping[str, Path]) -> bool:
        return self._versions == _versions(paths)


def prepare(store: Store, paths: Mapping[str, Path]) -> None:
    """Check the heads' files and fill the cache of encoders, without loading any encoder."""
    list(open_heads(paths))
    for encoder in ENCODERS:
        store.prepare(encoder.recipe)


def _versions(paths: Mapping[str, Path]) -> dict[str, FileVersion]:
    return {name: version_of(path) for name, path in paths.items()}
