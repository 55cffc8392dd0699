"""Every stage, in the order that it runs: for each entry, and for the log's sample."""

from gate.engine.stage import Stage
from gate.stages.absence import Absence, LocalizerAbsence
from gate.stages.edit import EditFeasibility, EditNeeds
from gate.stages.grounding import Grounding
from gate.stages.intent import Intent, Language, Referents, TextOnlySignals
from gate.stages.judge import Judge
from gate.stages.own_categories import OwnCategories
from gate.stages.phrases import Phrases
from gate.stages.picture import PictureContent, PictureForReply
from gate.stages.reply import ReplyContent, ReplyParsing, UpstreamAbstention
from gate.stages.transcript import Transcript
from gate.stages.validation import Validation

STAGES: list[Stage] = [
    Validation(),
    # What is asked?
    Grounding(),
    Phrases(),
    Language(),
    Intent(),
    OwnCategories(),
    Referents(),
    EditNeeds(),
    Transcript(),
    TextOnlySignals(),
    # Of what?
    PictureContent(),
    LocalizerAbsence(),
    Absence(),
    EditFeasibility(),
    Judge(),
    # What did the model answer?
    ReplyParsing(),
    UpstreamAbstention(),
    ReplyContent(),
    PictureForReply(),
]
