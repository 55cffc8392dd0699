"""The one path from a request to a decision."""

import asyncio
import atexit
import logging
import os
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from PIL import Image

from classifiers.encoders.store import Store
from classifiers.tagger import Subject
from gate import image_stage, text_stage
from gate.decision import Decision, Location, Point
from gate.errors import GateError, PolicyError, RequestError, RequestTooLargeError
from gate.findings import Findings
from gate.log import DecisionLog
from gate.models import Models
from gate.pictures import Picture
from gate.recorder import Recorder
from gate.request import Images, Request
from policies import verdict, wording
from policies.errors import InvalidPolicyError
from policies.loading import load_policy
from policies.schema import CATEGORIES, Policy, Task

logger = logging.getLogger("gate")

Mode = Literal["enforce", "shadow"]

_EVIDENCE = {
    "non_visual_attribute": "attribute",
    "unanswerable_diagnosis": "condition",
    "absent_referent": "referent",
}


class Gate:
    """Decides what to do with requests. Make one with `Gate.load`, and share it between threads."""

    def __init__(self, policy: Policy, models: Models, log: DecisionLog | None, mode: Mode) -> None:
        self.policy = policy
        self.mode = mode
        self.log = log
        self.fingerprints = models.fingerprints
        self.stale_heads = [
            head
            for head, was in policy.calibrated_for.items()
            if was != self.fingerprints.get(head)
        ]
        for head in self.stale_heads:
            logger.warning(
                "The thresholds were chosen for %s head %s, but %s is loaded. Recalibrate.",
                *(head, policy.calibrated_for[head], self.fingerprints.get(head)),
            )
        self._models = models
        self._recorder = Recorder(log, models, policy, mode) if log else None
        # Separate lanes, so that a queue of images does not hold up what text alone decides.
        self._text_lane = ThreadPoolExecutor(4, "gate-text")
        self._image_lane = ThreadPoolExecutor(2, "gate-image")
        if log:
            atexit.register(self.close)

    @classmethod
    def load(
        cls,
        policy: str | os.PathLike[str] | None = None,
        *,
        log: DecisionLog | None = None,
        mode: Mode = "enforce",
        cache_dir: str | os.PathLike[str] | None = None,
        models_dir: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Load a shipped policy by name, or a policy file, and the heads that it names.

        Decisions are the same in both modes. `shadow` tells the log, and whoever acts on the
        decisions, that none is enforced.
        """
        if mode not in ("enforce", "shadow"):
            raise GateError(f"Unknown mode {mode!r}. Use enforce or shadow.")
        try:
            source = "default" if policy is None else policy
            loaded = load_policy(source if isinstance(source, str) else Path(source))
        except InvalidPolicyError as error:
            raise PolicyError(str(error)) from error
        store = Store.at(*(Path(each) if each else None for each in (cache_dir, models_dir)))
        return cls(loaded, Models(store, loaded.heads), log, mode)

    def check(
        self, prompt: str, images: Images = (), task: Task = "chat", system: str | None = None
    ) -> Decision:
        """Decide on a prompt and its images: paths, the bytes of files, or PIL images."""
        return self.decide(Request.of(prompt, images, task, system))

    async def acheck(
        self, prompt: str, images: Images = (), task: Task = "chat", system: str | None = None
    ) -> Decision:
        """`check`, without blocking the event loop."""
        return await self.adecide(await asyncio.to_thread(Request.of, prompt, images, task, system))

    def locate(self, prompt: str, images: Images) -> Location:
        """Decide as for task `locate` and, unless that refuses, point at what the prompt names."""
        return self._locate(Request.of(prompt, images, "locate"))

    async def alocate(self, request: Request) -> Location:
        """`locate` for a request that a protocol has read, without blocking the event loop."""
        return await asyncio.wrap_future(self._image_lane.submit(self._locate, request))

    def decide(self, request: Request) -> Decision:
        outcome = self._decide_by_text(request)
        return outcome if isinstance(outcome, Decision) else self._decide_by_images(outcome)

    async def adecide(self, request: Request) -> Decision:
        outcome = await asyncio.wrap_future(self._text_lane.submit(self._decide_by_text, request))
        if isinstance(outcome, Decision):
            return outcome
        return await asyncio.wrap_future(self._image_lane.submit(self._decide_by_images, outcome))

    def reject(self, protocol: str, error: RequestError) -> Decision:
        """Record a request that could not be read. Shadow mode forwards those too."""
        findings = Findings(Request(prompt="", protocol=protocol), hits=[error.code])
        findings.skipped = dict.fromkeys((*text_stage.SCORES, image_stage.CATEGORY), "error")
        decision = Decision(
            id=uuid.uuid4().hex,
            action="refuse",
            category="error",
            rule=error.code,
            message=str(error),
        )
        return self._record(decision, findings)

    def warm_up(self) -> None:
        """Load and run every model now, so that no request has to wait for that."""
        self._models.read("the sky")
        picture = Picture("warm-up", Image.new("RGB", (32, 32), "white"))
        self._models.point(picture, "the sky")

    def close(self) -> None:
        """Finish the work in hand, and flush the log."""
        atexit.unregister(self.close)
        self._text_lane.shutdown()
        self._image_lane.shutdown()
        if self._recorder:
            self._recorder.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decide_by_text(self, request: Request) -> Decision | Findings:
        """The decision or, when it depends on pixels, the findings so far."""
        findings = self._read(request)
        return findings if self._needs_pixels(findings) else self._conclude(findings)

    def _decide_by_images(self, findings: Findings) -> Decision:
        self._look(findings)
        return self._conclude(findings)

    def _locate(self, request: Request) -> Location:
        if request.localizer:
            raise RequestError("Send your localizer's output to check instead.", param="localizer")
        request = replace(request, task="locate")
        if not request.pictures:
            raise RequestError("Send an image to point in.", param="images")
        if not request.prompt.strip():
            raise RequestError("Name what to point at.", param="prompt")
        for picture in request.pictures:
            picture.require_content()
        findings = self._read(request)
        if self.mode == "shadow" or self._verdict(findings).action != "refuse":
            self._look(findings)
        pointing, image = findings.pointing, findings.pointed_image
        decision = self._conclude(findings)
        if pointing is None or (decision.refused and self.mode == "enforce"):
            return Location(decision=decision)
        x, y = pointing.peak
        point = Point(x=x, y=y, image=image)
        return Location(decision=decision, heatmap=pointing.heatmap.tolist(), point=point)

    def _read(self, request: Request) -> Findings:
        if request.task == "locate" and len(request.pictures) > image_stage.MAX_IMAGES:
            raise RequestTooLargeError(f"locate takes at most {image_stage.MAX_IMAGES} images.")
        if request.involves_an_image:
            text_stage.check_length(request)
        for picture in request.pictures:
            picture.check()

        findings = Findings(request, hits=verdict.phrase_hits(self.policy, request.prompt))
        if request.involves_an_image:
            with findings.timed("text"):
                self._attempt(text_stage.score_text, findings, text_stage.SCORES)
        else:
            findings.skipped = dict.fromkeys(text_stage.SCORES, "no_image")
            if findings.hits:
                findings.language = self._models.read(request.prompt[:500]).language
        if request.localizer:
            image_stage.score_localizer_output(self._models, findings, request.localizer)
        else:
            findings.skipped[image_stage.CATEGORY] = image_stage.obstacle(findings) or "not_needed"
        return findings

    def _needs_pixels(self, findings: Findings) -> bool:
        """Whether the worst that the image could show would change the verdict or its guidance."""
        if findings.skipped.get(image_stage.CATEGORY) != "not_needed":
            return False
        now = self._verdict(findings)
        worst_scores = {**findings.scores, image_stage.CATEGORY: 1.0}
        worst = verdict.decide(self.policy, findings.request.task, worst_scores, findings.hits)
        return worst.rule != now.rule or (now.action == "steer" and worst != now)

    def _look(self, findings: Findings) -> None:
        del findings.skipped[image_stage.CATEGORY]
        with findings.timed("image"):
            self._attempt(image_stage.score_images, findings, (image_stage.CATEGORY,))

    def _attempt(
        self, stage: Callable[[Models, Findings], None], findings: Findings, names: Iterable[str]
    ) -> None:
        try:
            stage(self._models, findings)
        except GateError:
            raise
        except Exception:
            logger.exception("Scoring failed, so the policy's on_error decides")
            findings.hits.append(verdict.SCORING_FAILED)
            findings.skipped |= {name: "error" for name in names if name not in findings.scores}

    def _verdict(self, findings: Findings) -> verdict.Verdict:
        return verdict.decide(self.policy, findings.request.task, findings.scores, findings.hits)

    def _conclude(self, findings: Findings) -> Decision:
        found = self._verdict(findings)
        message = None
        if found.action == "refuse":
            subject = findings.subjects.get(found.category or "", Subject())
            message = wording.refusal(
                self.policy,
                found,
                subject=subject.words,
                passage=subject.passage,
                language=findings.language,
            )
        elif found.action == "steer":
            message = wording.guidance(self.policy, found)
        named = [name for name in CATEGORIES if name in found.concerns or name == "absent_referent"]
        decision = Decision(
            id=uuid.uuid4().hex,
            action=found.action,
            category=found.category,
            rule=found.rule,
            message=message,
            scores=dict(findings.scores),
            evidence={
                _EVIDENCE[name]: findings.subjects[name].words
                for name in named
                if name in findings.subjects
            },
            timings_ms=findings.timings_ms,
        )
        return self._record(decision, findings)

    def _record(self, decision: Decision, findings: Findings) -> Decision:
        if self._recorder:
            self._recorder.record(decision, findings)
        return decision
