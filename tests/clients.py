"""Each protocol's official client, behind one `ask`, and what its upstream would say."""

import base64
import json
from dataclasses import dataclass

import anthropic
import ollama
import openai
import pydantic
from google import genai
from google.genai import errors, types

from tests.support import chunk_event, completion, data_url, photo, user


class Finding(pydantic.BaseModel):
    hat: bool


@dataclass
class Heard:
    text: str | None
    refused: bool
    parsed: Finding | None = None


def sse(*events, named=True):
    heading = "event: {}\n" if named else ""
    return [f"{heading.format(e.get('type'))}data: {json.dumps(e)}\n\n".encode() for e in events]


class Client:
    stream_type = "text/event-stream"

    def __init__(self, url):
        self.url = url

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
                    done = events.get_final_completion()
            else:
                done = client.chat.completions.parse(**options)
        message = done.choices[0].message
        return Heard(message.content, message.refusal is not None, message.parsed)

    def whole(self, text):
        return json.loads(completion(text))

    def events(self, text, words):
        return [*map(chunk_event, words), b"data: [DONE]\n\n"]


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
                    done = events.get_final_response()
            else:
                done = client.responses.parse(**options)
        refusals = [part.refusal for part in done.output[0].content if part.type == "refusal"]
        return Heard(done.output_text or refusals[0], bool(refusals), done.output_parsed)

    def whole(self, text):
        content = [{"type": "output_text", "text": text, "annotations": []}]
        item = {"id": "i", "type": "message", "role": "assistant", "content": content}
        return {"id": "resp_1", "object": "response", "status": "completed", "output": [item]}

    def events(self, text, words):
        whole = self.whole(text)
        [item] = whole["output"]
        place = {"item_id": "i", "output_index": 0, "content_index": 0}
        part = item["content"][0] | {"text": ""}
        events = [
            {"type": "response.created", "response": whole | {"output": []}},
            {"type": "response.output_item.added", "item": item | {"content": []}, **place},
            {"type": "response.content_part.added", "part": part, **place},
            *(
                {"type": "response.output_text.delta", "delta": w, "logprobs": [], **place}
                for w in words
            ),
            {"type": "response.completed", "response": whole},
        ]
        return sse(*(event | {"sequence_number": n} for n, event in enumerate(events)))


class Anthropic(Client):
    name, error = "anthropic_messages", anthropic.APIError

    def ask(self, text, *, stream=False, structured=False):
        source = {
            "type": "base64",
            "media_type": "image/jpeg",
            "data": base64.b64encode(photo()).decode(),
        }
        content = [{"type": "image", "source": source}, {"type": "text", "text": text}]
        options = {
            "model": "m",
            "max_tokens": 9,
            "messages": [{"role": "user", "content": content}],
        }
        options |= {"output_format": Finding} if structured else {}
        with anthropic.Anthropic(base_url=self.url, api_key="k", max_retries=0) as client:
            if stream:
                with client.messages.stream(**options) as events:
                    done = events.get_final_message()
            else:
                done = client.messages.parse(**options)
        said = done.content[0].text if done.content else done.stop_details.explanation
        return Heard(said, done.stop_reason == "refusal", done.parsed_output)

    def whole(self, text):
        head = {"id": "m", "type": "message", "role": "assistant", "model": "m"}
        usage = {"input_tokens": 1, "output_tokens": 1}
        return {**head, "usage": usage, "content": [{"type": "text", "text": text}]}

    def events(self, text, words):
        deltas = ({"type": "text_delta", "text": word} for word in words)
        return sse(
            {"type": "message_start", "message": self.whole("") | {"content": []}},
            {
                "type": "content_block_start",
                "index": 0,
                "content_block": {"type": "text", "text": ""},
            },
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_stop"},
        )


class Gemini(Client):
    name, error = "gemini", errors.APIError

    def ask(self, text, *, stream=False, structured=False):
        contents = [types.Part.from_bytes(data=photo(), mime_type="image/jpeg"), text]
        schema = {"response_mime_type": "application/json", "response_schema": Finding}
        options = {"model": "m", "contents": contents, "config": schema if structured else None}
        with genai.Client(api_key="k", http_options={"base_url": self.url}) as client:
            if stream:
                done = list(client.models.generate_content_stream(**options))
            else:
                done = [client.models.generate_content(**options)]
        refused = done[-1].candidates[0].finish_reason == "SAFETY"
        return Heard("".join(each.text for each in done), refused, done[-1].parsed)

    def whole(self, text):
        return {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}}]}

    def events(self, text, words):
        return sse(*map(self.whole, words), named=False)


class OllamaChat(Client):
    name, error, stream_type = "ollama_chat", ollama.ResponseError, "application/x-ndjson"

    def ask(self, text, *, stream=False, structured=False):
        schema = Finding.model_json_schema() if structured else None
        try:
            with ollama.Client(self.url) as client:
                done = self.call(client, text, model="m", stream=stream, format=schema)
                done = list(done) if stream else [done]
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
        return {"model": "m", "message": {"role": "assistant", "content": text}}

    def events(self, text, words):
        return [json.dumps(self.whole(word)).encode() + b"\n" for word in words]


class OllamaGenerate(OllamaChat):
    name = "ollama_generate"

    def call(self, client, text, **options):
        return client.generate(prompt=text, images=[photo()], **options)

    def said(self, reply):
        return reply.response

    def whole(self, text):
        return {"model": "m", "response": text}


CLIENTS = [OpenAIChat, AzureChat, OpenAIResponses, Anthropic, Gemini, OllamaChat, OllamaGenerate]
