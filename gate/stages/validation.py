"""Refuses a request that is past a limit or holds a broken image, before any model sees it."""

from gate.classifiers.inputs import MAX_IMAGES, MAX_TEXT
from gate.engine.result import Result
from gate.engine.stage import Stage
from gate.engine.state import State
from gate.errors import RequestError, RequestTooLargeError


class Validation(Stage):
    timing = None

    def is_quick(self, state: State) -> bool:
        return all(picture.is_quick_to_check for picture in state.request.pictures)

    def run(self, state: State) -> Result:
        request, limits = state.request, state.settings.limits
        if request.unknown and state.policy.unknown_content == "reject":
            path, kind = request.unknown[0]
            raise RequestError(
                f"{path} is of the type {kind!a}, which the gate cannot read, and the policy has "
                "unknown_content: reject.",
                param=path,
            )
        limits.check_images(len(request.pictures))
        if request.task == "locate" and len(request.pictures) > MAX_IMAGES:
            raise RequestTooLargeError(f"locate takes at most {MAX_IMAGES} images.")
        length = len(request.prompt) + len(request.system)
        if request.involves_an_image and length > MAX_TEXT:
            raise RequestTooLargeError(
                f"The prompt and system prompt have {length:,} characters, over the limit of "
                f"{MAX_TEXT:,} for a request with an image."
            )
        if request.involves_an_image and sum(len(each.text) for each in request.fields) > MAX_TEXT:
            raise RequestTooLargeError(
                "The names, descriptions and enums of the output schema and tools are over the "
                f"limit of {MAX_TEXT:,} characters for a request with an image."
            )
        for picture in request.pictures:
            picture.check(limits.max_pixels)
        return Result()
