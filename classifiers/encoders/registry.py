"""Every encoder. A head's file names its own by the digest of its checkpoint."""

from gate.classifiers.encoders.base import Encoder
from gate.classifiers.encoders.detr import Detector
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.encoders.siglip import SigLIP

ENCODERS: list[type[Encoder]] = [MiniLM, SigLIP, Detector]
