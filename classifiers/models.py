"""The heads that a policy names, loaded, with the encoders that they share."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

from gate.classifiers.encoders.registry import ENCODERS
from gate.classifiers.encoders.store import Store
from gate.classifiers.file_versions import version_of
from gate.classifiers.heads.base import E, H, Head
from gate.classifiers.heads.registry import HEADS, open_heads
from gate.classifiers.heads.sentence import SentenceHead
from gate.classifiers.own_categories.fitting import EXAMPLES, Examples
from gate.classifiers.own_categories.probes import Fitter
from gate.classifiers.own_categories.scoring import OwnCategories
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.self_check import check_against


class Models:
    """The text encoder loads at once. The image encoders are large, and load when first needed."""

    def __init__(
        self, store: Store, paths: Mapping[str, Path], examples: Mapping[str, Examples] = {}
    ) -> None:
        self.store = store
        self._encoders: dict[type[Any], Any] = {}
        # What any policy has loaded, for as long as one uses it.
        self._shared: WeakValueDictionary[object, Any] = WeakValueDictionary()
        self._load(paths, examples)
        if store.runtime.device == "cuda":
            check_against(self, Models(replace(store, runtime=Runtime()), paths))

    def for_policy(self, paths: Mapping[str, Path], examples: Mapping[str, Examples]) -> Self:
        """They share the encoders, and each head that is the same in both."""
        other = copy.copy(self)
        other._load(paths, examples)
        return other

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

    def fitter(self) -> Fitter:
        return Fitter(self.head(SentenceHead), self.store)

    def _load(self, paths: Mapping[str, Path], examples: Mapping[str, Examples]) -> None:
        keys = {kind: _key(kind, paths) for kind in HEADS if kind.is_shipped or kind.name in paths}
        known = {kind: self._shared.get(key) for kind, key in keys.items()}
        # All are opened first, so that a wrong file is found before any download.
        files = {kind: kind.open(paths.get(kind.name)) for kind in keys if not known[kind]}
        self._heads: dict[str, Any] = {}
        for kind, key in keys.items():
            self._heads[kind.name] = self._shared[key] = known[kind] or kind(files[kind], self)
        self.fingerprints: dict[str, str] = {n: h.fingerprint for n, h in self._heads.items()}

        self.own_categories: OwnCategories | None = None
        if examples:
            key = Fitter, keys[SentenceHead]
            self._shared[key] = fitter = self._shared.get(key) or self.fitter()
            self.own_categories = OwnCategories(examples, fitter)
            self.fingerprints[EXAMPLES] = self.own_categories.fingerprint


def prepare(store: Store, paths: Mapping[str, Path]) -> None:
    """Check the heads' files and fill the cache of encoders, without loading any encoder."""
    list(open_heads(paths))
    for encoder in ENCODERS:
        store.prepare(encoder.recipe)


def _key(kind: type[Head], paths: Mapping[str, Path]) -> object:
    version = version_of(paths[kind.name]) if kind.name in paths else None
    return kind, paths.get(kind.name), version, *(_key(each, paths) for each in kind.uses)
