"""The null-logit head in torch. `heads.null_logit.graphs` reads its parameters by name."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, logsigmoid, relu

from gate.classifiers.heads.null_logit.scene import PLANES, QUALITIES

LOOK = 48
KINDS = 2

_BODIES = 12
_HIDDEN = 24
_CONTEXT = 32


class NullLogitModel(nn.Module):
    """Two maps make the heatmap.

    `evidence` is where the phrase matches; its total competes with the null logit. `people` is
    where anyone is, and cannot depend on the phrase. `evenness` moves the heatmap from the first
    to the second when nothing visible favours one person, and leaves the null share as it is.
    """

    def __init__(self) -> None:
        super().__init__()
        self.bodies = nn.Conv2d(LOOK, _BODIES, 3, padding=1)
        self.people = nn.Conv2d(_BODIES, 1, 3, padding=1)
        self.context = nn.Linear(PLANES + _BODIES + KINDS + QUALITIES, _CONTEXT)
        self.local = nn.Linear(PLANES, _HIDDEN)
        self.shift = nn.Linear(_CONTEXT, _HIDDEN)
        self.spatial = nn.Conv2d(_HIDDEN, _HIDDEN, 3, padding=1)
        self.evidence = nn.Linear(_HIDDEN, 1)
        self.whole = nn.Linear(_CONTEXT + _HIDDEN, 2)
        nn.init.constant_(self.evidence.bias, -5.0)

    def forward(
        self, planes: Tensor, kinds: Tensor, look: Tensor, quality: Tensor, image: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each query's log odds of absence, and the log of its heatmap given presence.

        `planes` and `kinds` have a row for each query, `look` and `quality` one for each image, and
        `image` says which image each query is about. Channels come last.
        """
        bodies = relu(self.bodies(dropout(look, 0.1, self.training).permute(0, 3, 1, 2)))
        people = self.people(bodies).flatten(1)[image]
        summary = [planes.amax(dim=(1, 2)), bodies.amax(dim=(2, 3))[image], kinds, quality[image]]
        context = relu(self.context(torch.cat(summary, dim=1)))
        hidden = relu(self.local(planes) + self.shift(context)[:, None, None])
        hidden = hidden + relu(self.spatial(hidden.permute(0, 3, 1, 2))).permute(0, 2, 3, 1)
        evidence = self.evidence(hidden).flatten(1)
        null, evenness = self.whole(torch.cat([context, hidden.amax(dim=(1, 2))], dim=1)).unbind(1)

        heat = torch.logaddexp(
            logsigmoid(-evenness)[:, None] + evidence.log_softmax(dim=1),
            logsigmoid(evenness)[:, None] + people.log_softmax(dim=1),
        )
        return null - evidence.logsumexp(dim=1), heat
