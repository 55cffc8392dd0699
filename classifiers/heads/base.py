"""What every head declares. Another one is a subclass, listed in `registry`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

from numpy.typing import NDArray

from gate.classifiers.encoders.base import Encoder, ImageEncoder, TextEncoder
from gate.classifiers.encoders.registry import ENCODERS
from gate.classifiers.errors import ModelFileError
from gate.classifiers.heads.file import Header, HeadFile

H = TypeVar("H", bound="Head")
E = TypeVar("E", bound=Encoder)


class Loaded(Protocol):
    """What a head is built from: encoders, and the heads before it in the registry."""

    def head(self, kind: type[H]) -> H: ...

    def encoder(self, kind: type[E]) -> E: ...


class Head:
    name: ClassVar[str]  # In policies, logs and metrics, and of its file.
    encoder: ClassVar[type[Encoder] | None] = None  # The one that it is trained on.
    uses: ClassVar[tuple[type["Head"], ...]] = ()  # It is loaded anew when one of these changes.
    preprocessing: ClassVar[int] = 1  # Raise it when the same weights would give other scores.
    format_version: ClassVar[int] = 1  # Raise it when older releases would misread its files.
    is_shipped: ClassVar[bool] = True  # If not, it loads only where a policy names its file.
    scores_requests: ClassVar[bool] = True  # If not, calibration ignores its fingerprint.
    train_command: ClassVar[str]  # The function behind `gate train NAME`, as `module:name`.

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        self.fingerprint = self.fingerprint_of(file)

    @classmethod
    def fingerprint_of(cls, file: HeadFile) -> str:
        return file.fingerprint(cls.preprocessing)

    @classmethod
    def open(cls, path: Path | None = None) -> HeadFile:
        """The file at `path`, or else the shipped one."""
        file = HeadFile.read(path, cls.name)
        if cls.encoder:
            cls.encoder_of(file)
        return file

    @classmethod
    def save(
        cls,
        out: Path,
        seed: int,
        tensors: Mapping[str, NDArray[Any]],
        languages: Sequence[str] = (),
    ) -> None:
        digest = cls.encoder.recipe.checkpoint.digest if cls.encoder else None
        header = Header(
            version=cls.format_version,
            kind=cls.name,
            encoder=digest,
            seed=seed,
            languages=tuple(languages),
        )
        HeadFile(out, header, tensors).write()

    @classmethod
    def encoder_of(cls, file: HeadFile) -> type[Any]:
        """A file keeps the encoder that it was trained on, if the head moves to another."""
        own = cls.encoder or Encoder
        interface = next((k for k in (TextEncoder, ImageEncoder) if issubclass(own, k)), own)
        known = {e.recipe.checkpoint.digest: e for e in ENCODERS if issubclass(e, interface)}
        if file.header.encoder not in known:
            names = " or ".join(each.recipe.checkpoint.name for each in known.values())
            raise ModelFileError(f"{file.path} was trained on another encoder than {names}.")
        return known[file.header.encoder]
