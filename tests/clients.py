"""Each protocol's official client, behind one `ask`, and what its upstream would say."""

import base64
import json
import os
import struct
import zlib
from contextlib import closing
from dataclasses import dataclass
from types import MappingProxyType
from unittest import mock

import anthropic
import boto3
import botocore.config
import botocore.exceptions
import ollama
import openai
import pydantic
from google import genai
from google.genai import errors, types
from google.genai._interactions_errors import APIError as InteractionsError

from tests.support import chunk_event, completion, data_url, photo, user

TOKENS_IN, TOKENS_OUT = 7001, 7002  # The usage of every scripted reply.
CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
# Nothing of this machine's own AWS settings, and no look for a role.
NO_AWS_SETTINGS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


class Finding(pydantic.BaseModel):
    hat: bool


@dataclass
class Heard:
    text: str | None
    refused: bool
    parsed: Finding | None = None


def sse(*events, named="type"):
    heading = "event: {}\n" if named else ""
    return [f"{heading.format(e.get(named))}data: {json.dumps(e)}\n\n".encode() for e in events]


def aws_event(name, content):
    values = {":event-type": name, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        struct.pack(f">B{len(key)}sBH", len(key), key.encode(), 7, len(value)) + value.encode()
        for key, value in values.items()
    )
    payload = json.dumps(content).encode()
    frame = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame += struct.pack(">I", zlib.crc32(frame)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))


def bedrock(url, *, bearer=None, region="us-east-1", **options):
    """With a `bearer` key boto3 sends that, though only over TLS. Otherwise it signs."""
    keys = {"aws_access_key_id": "TESTCALLER", "aws_secret_access_key": "test"} | options
    environment = NO_AWS_SETTINGS | ({"AWS_BEARER_TOKEN_BEDROCK": bearer} if bearer else {})
    config = botocore.config.Config(
        retries={"total_max_attempts": 1},
        proxies={},
        **({"signature_version": "bearer"} if bearer else {}),
    )
    with mock.patch.dict(os.environ, environment):
        client = _AWS.client("bedrock-runtime", region, endpoint_url=url, config=config, **keys)
    return closing(client)


with mock.patch.dict(os.environ, NO_AWS_SETTINGS):
    _AWS = boto3.Session("TESTCALLER", "test")


def encoded_photo():
    return base64.b64encode(photo()).decode()


class Client:
    stream_type = "text/event-stream"

    def __init__(self, url, on_text=lambda text: None):
        """`on_text` is given each piece of a stream's text as the client gets it."""
        self.url, self.on_text = url, on_text

    def answering(self, text, *, stream, cut=False):
        """A behaviour for `Upstream`. A stream has a word in each event."""

        def behave(handler):
            if not stream:
                return handler.reply_json(json.dumps(self.whole(text)).encode())
            handler.start_stream(self.stream_type)
            events = self.events(text, [f"{word} " for word in text.split()])
            for event in [*events[:-1], events[-1][:9]] if cut else [*events, b""]:
                handler.chunk(event)
            handler.close_connection = cut
            return None

        return behave


class OpenAIChat(Client):
    name, error = "openai_chat", openai.APIError

    def connect(self):
        return openai.OpenAI(base_url=f"{self.url}/v1", api_key="k", max_retries=0)

    def ask(self, text, *, stream=False, structured=False):
        options = {"model": "m", "messages": [user(text)]}
        options |= {"response_format": Finding} if structured else {}
        with self.connect() as client:
            if stream:
                with client.chat.completions.stream(**options) as events:
                    for event in events:
                        self.on_text(event.delta if event.type == "content.delta" else "")
                    done = events.get_final_completion()
            else:
                done = client.chat.completions.parse(**options)
        message = done.choices[0].message
        return Heard(
            message.content or message.refusal, message.refusal is not None, message.parsed
        )

    def whole(self, text):
        usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": 1}
        return json.loads(completion(text, usage=usage))

    def events(self, text, words):
        choices = [{"index": 0, "delta": {}, "finish_reason": "stop"}]
        last = self.whole("") | {"object": "chat.completion.chunk", "choices": choices}
        return [*map(chunk_event, words), *sse(last, named=None), b"data: [DONE]\n\n"]


class AzureChat(OpenAIChat):
    def connect(self):
        options = {"api_key": "k", "api_version": "2024-10-21", "max_retries": 0}
        return openai.AzureOpenAI(azure_endpoint=self.url, **options)


class OpenAIResponses(OpenAIChat):
    name = "openai_responses"

    def ask(self, text, *, stream=False, structured=False):
        image = {"type": "input_image", "image_url": data_url(photo())}
        content = [{"type": "input_text", "text": text}, image]
        options = {"model": "m", "input": [{"role": "user", "content": content}]}
        options |= {"text_format": Finding} if structured else {}
        with self.connect() as client:
            if stream:
                with client.responses.stream(**options) as events:
                    for event in events:
                        self.on_text(event.delta if event.type.endswith("text.delta") else "")
                    done = events.get_final_response()
            else:
                done = client.responses.parse(**options)
        refusals = [part.refusal for part in done.output[-1].content if part.type == "refusal"]
        return Heard(done.output_text or refusals[0], bool(refusals), done.output_parsed)

    def whole(self, text):
        content = [{"type": "output_text", "text": text, "annotations": []}]
        item = {"id": "i", "type": "message", "role": "assistant", "status": "completed"}
        usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "total_tokens": 1}
        head = {"id": "resp_1", "object": "response", "created_at": 0, "model": "m", "tools": []}
        head |= {"parallel_tool_calls": True, "tool_choice": "auto", "status": "completed"}
        return head | {"output": [item | {"content": content}], "usage": usage}

    def events(self, text, words):
        whole = self.whole("".join(words))
        [item] = whole["output"]
        place = {"item_id": "i", "output_index": 0, "content_index": 0}
        part = item["content"][0] | {"text": ""}
        events = [
            {"type": "response.created", "response": whole | {"output": [], "usage": None}},
            {"type": "response.output_item.added", "item": item | {"content": []}, **place},
            {"type": "response.content_part.added", "part": part, **place},
            *(
                {"type": "response.output_text.delta", "delta": w, "logprobs": [], **place}
                for w in words
            ),
            {"type": "response.output_item.done", "item": item, **place},
            {"type": "response.completed", "response": whole},
        ]
        return sse(*(event | {"sequence_number": n} for n, event in enumerate(events)))


class Anthropic(Client):
    name, error = "anthropic_messages", anthropic.APIError

    def options(self, text):
        source = {"type": "base64", "media_type": "image/jpeg", "data": encoded_photo()}
        content = [{"type": "image", "source": source}, {"type": "text", "text": text}]
        return {"max_tokens": 9, "messages": [{"role": "user", "content": content}]}

    def ask(self, text, *, stream=False, structured=False):
        options = self.options(text) | {"model": "m"}
        options |= {"output_format": Finding} if structured else {}
        with anthropic.Anthropic(base_url=self.url, api_key="k", max_retries=0) as client:
            if stream:
                with client.messages.stream(**options) as events:
                    for piece in events.text_stream:
                        self.on_text(piece)
                    done = events.get_final_message()
            else:
                done = client.messages.parse(**options)
        said = "".join(block.text for block in done.content) or done.stop_details.explanation
        return Heard(said, done.stop_reason == "refusal", done.parsed_output)

    def whole(self, text):
        head = {"id": "m", "type": "message", "role": "assistant", "model": "m"}
        usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}
        return {**head, "usage": usage, "content": [{"type": "text", "text": text}]}

    def events(self, text, words):
        return sse(*self.steps(words))

    def steps(self, words):
        deltas = ({"type": "text_delta", "text": word} for word in words)
        begun = {"content": [], "usage": {"input_tokens": TOKENS_IN, "output_tokens": 1}}
        ended = {"delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": TOKENS_OUT}}
        empty = {"type": "text", "text": ""}
        return [
            {"type": "message_start", "message": self.whole("") | begun},
            {"type": "content_block_start", "index": 0, "content_block": empty},
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", **ended},
            {"type": "message_stop"},
        ]


class BedrockInvoke(Anthropic):
    name, error = "bedrock_invoke", botocore.exceptions.ClientError
    stream_type = "application/vnd.amazon.eventstream"
    credentials = MappingProxyType({})

    def ask(self, text, *, stream=False, structured=False):
        body = self.options(text) | {"anthropic_version": "bedrock-2023-05-31"}
        schema = {"type": "json_schema", "schema": Finding.model_json_schema()}
        body |= {"output_config": {"format": schema}} if structured else {}
        options, said = {"modelId": CLAUDE, "body": json.dumps(body)}, ""
        with bedrock(self.url, **self.credentials) as client:
            if stream:
                for event in _closing(client.invoke_model_with_response_stream(**options)["body"]):
                    delta = json.loads(event["chunk"]["bytes"]).get("delta", {})
                    self.on_text(delta.get("text", ""))
                    said += delta.get("text", "")
                    if "stop_reason" in delta:
                        done = delta
            else:
                done = json.load(client.invoke_model(**options)["body"])
                said = "".join(block["text"] for block in done["content"])
        refused = done.get("stop_reason") == "refusal"
        return _heard(said or done["stop_details"]["explanation"], refused, structured)

    def events(self, text, words):
        wrapped = (base64.b64encode(json.dumps(each).encode()) for each in self.steps(words))
        return [aws_event("chunk", {"bytes": each.decode()}) for each in wrapped]


class BedrockConverse(BedrockInvoke):
    name = "bedrock_converse"

    def ask(self, text, *, stream=False, structured=False):
        image = {"image": {"format": "jpeg", "source": {"bytes": photo()}}}
        turn = {"role": "user", "content": [image, {"text": text}]}
        options, said = {"modelId": CLAUDE, "messages": [turn]}, ""
        if structured:
            structure = {"jsonSchema": {"schema": json.dumps(Finding.model_json_schema())}}
            options["outputConfig"] = {
                "textFormat": {"type": "json_schema", "structure": structure}
            }
        with bedrock(self.url, **self.credentials) as client:
            if stream:
                for event in _closing(client.converse_stream(**options)["stream"]):
                    piece = event.get("contentBlockDelta", {}).get("delta", {}).get("text", "")
                    self.on_text(piece)
                    said += piece
                    if "messageStop" in event:
                        done = event["messageStop"]
            else:
                done = client.converse(**options)
                said = done["output"]["message"]["content"][0]["text"]
        return _heard(said, done["stopReason"] == "guardrail_intervened", structured)

    def whole(self, text):
        usage = {"inputTokens": TOKENS_IN, "outputTokens": TOKENS_OUT, "totalTokens": 1}
        output = {"message": {"role": "assistant", "content": [{"text": text}]}}
        return {
            "output": output,
            "stopReason": "end_turn",
            "usage": usage,
            "metrics": {"latencyMs": 1},
        }

    def events(self, text, words):
        place, whole = {"contentBlockIndex": 0}, self.whole(text)
        return [
            aws_event("messageStart", {"role": "assistant"}),
            *(aws_event("contentBlockDelta", place | {"delta": {"text": w}}) for w in words),
            aws_event("contentBlockStop", place),
            aws_event("messageStop", {"stopReason": "end_turn"}),
            aws_event("metadata", {"usage": whole["usage"], "metrics": whole["metrics"]}),
        ]


def _closing(events):
    with closing(events):
        yield from events


def _heard(said, refused, structured):
    return Heard(
        said, refused, Finding.model_validate_json(said) if structured and not refused else None
    )


class Gemini(Client):
    name, error = "gemini", errors.APIError

    def ask(self, text, *, stream=False, structured=False):
        contents = [types.Part.from_bytes(data=photo(), mime_type="image/jpeg"), text]
        schema = {"response_mime_type": "application/json", "response_schema": Finding}
        options = {"model": "m", "contents": contents, "config": schema if structured else None}
        with genai.Client(api_key="k", http_options={"base_url": self.url}) as client:
            if stream:
                done = []
                for each in client.models.generate_content_stream(**options):
                    self.on_text(each.text)
                    done.append(each)
            else:
                done = [client.models.generate_content(**options)]
        refused = done[-1].candidates[0].finish_reason == "SAFETY"
        return Heard("".join(each.text for each in done), refused, done[-1].parsed)

    def whole(self, text):
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}}
        usage = {"promptTokenCount": TOKENS_IN, "candidatesTokenCount": TOKENS_OUT}
        return {"candidates": [candidate], "usageMetadata": usage}

    def events(self, text, words):
        *first, last = map(self.whole, words)
        last["candidates"][0]["finishReason"] = "STOP"
        return sse(*first, last, named=None)


class GeminiInteractions(Client):
    name, error = "gemini_interactions", InteractionsError

    def connect(self):
        options = {"base_url": self.url, "retry_options": {"attempts": 1}}
        return genai.Client(api_key="k", http_options=options)

    def ask(self, text, *, stream=False, structured=False):
        image = {"type": "image", "mime_type": "image/jpeg", "data": encoded_photo()}
        content, said = [image, {"type": "text", "text": text}], ""
        options = {"model": "gemini-2.5-flash", "input": content}
        schema = {"mime_type": "application/json", "schema": Finding.model_json_schema()}
        options |= {"response_format": {"type": "text", **schema}} if structured else {}
        with self.connect() as client:
            try:
                done = client.interactions.create(**options, stream=stream)
            except InteractionsError as error:
                if not (structured and error.status_code == 400):
                    raise
                return Heard(error.body["error"]["message"], True)
            for event in (events := done) if stream else ():
                if event.event_type == "error":  # The SDK leaves this to its caller.
                    events.close()
                    raise InteractionsError(event.error.message, None, body=None)
                if event.event_type == "step.delta":
                    self.on_text(event.delta.text)
                    said += event.delta.text
                done = getattr(event, "interaction", None)
        return _heard(said if stream else done.output_text, done.status == "incomplete", structured)

    def whole(self, text):
        usage = {"total_input_tokens": TOKENS_IN, "total_output_tokens": TOKENS_OUT}
        steps = [{"type": "model_output", "content": [{"type": "text", "text": text}]}]
        return {"id": "v1_1", "status": "completed", "steps": steps, "usage": usage}

    def events(self, text, words):
        done = {key: value for key, value in self.whole("").items() if key != "steps"}
        deltas = ({"type": "text", "text": word} for word in words)
        return sse(
            {
                "event_type": "interaction.created",
                "interaction": {"id": "v1_1", "status": "in_progress"},
            },
            {"event_type": "step.start", "index": 0, "step": {"type": "model_output"}},
            *({"event_type": "step.delta", "index": 0, "delta": delta} for delta in deltas),
            {"event_type": "step.stop", "index": 0},
            {"event_type": "interaction.completed", "interaction": done},
            named="event_type",
        )


class OllamaChat(Client):
    name, error, stream_type = "ollama_chat", ollama.ResponseError, "application/x-ndjson"

    def ask(self, text, *, stream=False, structured=False):
        schema = Finding.model_json_schema() if structured else None
        try:
            with ollama.Client(self.url) as client:
                reply = self.call(client, text, model="m", stream=stream, format=schema)
                done = []
                for each in reply if stream else [reply]:
                    self.on_text(self.said(each))
                    done.append(each)
        except ollama.ResponseError as error:
            if not (structured and error.status_code == 400):
                raise
            return Heard(error.error, True)
        said = "".join(map(self.said, done))
        parsed = Finding.model_validate_json(said) if structured else None
        return Heard(said, done[-1].done_reason == "content_filter", parsed)

    def call(self, client, text, **options):
        return client.chat(
            messages=[{"role": "user", "content": text, "images": [photo()]}], **options
        )

    def said(self, reply):
        return reply.message.content

    def whole(self, text):
        counts = {"prompt_eval_count": TOKENS_IN, "eval_count": TOKENS_OUT}
        return self.saying(text) | {"done": True, **counts}

    def saying(self, text):
        return {"model": "m", "message": {"role": "assistant", "content": text}}

    def events(self, text, words):
        lines = (*map(self.saying, words), self.whole(""))
        return [json.dumps(line).encode() + b"\n" for line in lines]


class OllamaGenerate(OllamaChat):
    name = "ollama_generate"

    def call(self, client, text, **options):
        return client.generate(prompt=text, images=[photo()], **options)

    def said(self, reply):
        return reply.response

    def saying(self, text):
        return {"model": "m", "response": text}


CLIENTS = [
    OpenAIChat,
    AzureChat,
    OpenAIResponses,
    Anthropic,
    Gemini,
    GeminiInteractions,
    OllamaChat,
    OllamaGenerate,
    BedrockConverse,
    BedrockInvoke,
]
