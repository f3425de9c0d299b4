"""One conversation in each vendor's shape: an image, reasoning, two calls at once, and an answer."""

from tests.support.api import assistant, user

PNG = "iVBORw0KGgoAAAANSUhEUg=="
PNG_URL = f"data:image/png;base64,{PNG}"
QUESTION, THOUGHT, ASIDE = "I am allergic to shellfish. Where is this warmer?", "Compare both harbours.", "Checking."
ANSWER, SIGNATURE = "Lisbon is warmer.", "U0lHTkVE"
CALLS = {"c1": ("Oslo", "4 degrees"), "c2": ("Lisbon", "17 degrees")}
ENVELOPE = {"__enc__": 1, "v": 1, "kid": "hkdf-v1", "payload": "gAAAAABsealed"}


def each_call(make):
    return [make(call_id, city, weather) for call_id, (city, weather) in CALLS.items()]


def text(words):
    return {"type": "text", "text": words}


def _function(city):
    return {"name": "weather", "arguments": f'{{"city":"{city}"}}'}


_GOOGLE = {"google": {"thoughtSignature": SIGNATURE}}

CHAT = [
    user([text(QUESTION), {"type": "image_url", "image_url": {"url": PNG_URL}}]),
    assistant(
        ASIDE,
        reasoning_content=THOUGHT,
        tool_calls=each_call(
            lambda id_, city, _: {
                **{"id": id_, "type": "function", "function": _function(city)},
                "extra_content": {"google": {"thought_signature": SIGNATURE}},
            }
        ),
    ),
    *each_call(lambda id_, _, weather: {"role": "tool", "tool_call_id": id_, "content": weather}),
    assistant(ANSWER),
]
RESPONSES = [
    user([{"type": "input_text", "text": QUESTION}, {"type": "input_image", "image_url": PNG_URL, "detail": "auto"}]),
    {
        **{"type": "reasoning", "id": "rs_1", "encrypted_content": SIGNATURE},
        "summary": [{"type": "summary_text", "text": THOUGHT}],
    },
    assistant([{"type": "output_text", "text": ASIDE, "annotations": []}], type="message", id="m1", status="completed"),
    *each_call(lambda id_, city, _: {"type": "function_call", "id": f"fc_{id_}", "call_id": id_, **_function(city)}),
    *each_call(lambda id_, _, weather: {"type": "function_call_output", "call_id": id_, "output": weather}),
    assistant(ANSWER),
]
ANTHROPIC = [
    user([text(QUESTION), {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG}}]),
    assistant(
        [
            {"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE},
            text(ASIDE),
            *each_call(
                lambda id_, city, _: {"type": "tool_use", "id": id_, "name": "weather", "input": {"city": city}}
            ),
        ]
    ),
    user(each_call(lambda id_, _, weather: {"type": "tool_result", "tool_use_id": id_, "content": weather})),
    assistant([text(ANSWER)]),
]
BEDROCK = [
    user([{"text": QUESTION}, {"image": {"format": "png", "source": {"bytes": PNG}}}]),
    assistant(
        [
            {"reasoningContent": {"reasoningText": {"text": THOUGHT, "signature": SIGNATURE}}},
            {"text": ASIDE},
            *each_call(
                lambda id_, city, _: {"toolUse": {"toolUseId": id_, "name": "weather", "input": {"city": city}}}
            ),
        ]
    ),
    user(each_call(lambda id_, _, weather: {"toolResult": {"toolUseId": id_, "content": [{"text": weather}]}})),
    assistant([{"text": ANSWER}]),
]
AI_SDK = [
    user([text(QUESTION), {"type": "file", "data": PNG_URL, "mediaType": "image/png"}]),
    assistant(
        [
            {"type": "reasoning", "text": THOUGHT, "providerOptions": {"anthropic": {"signature": SIGNATURE}}},
            text(ASIDE),
            *each_call(
                lambda id_, city, _: {
                    **{"type": "tool-call", "toolCallId": id_, "toolName": "weather"},
                    **{"input": {"city": city}, "providerOptions": _GOOGLE},
                }
            ),
        ]
    ),
    {
        "role": "tool",
        "content": each_call(
            lambda id_, _, weather: {
                **{"type": "tool-result", "toolCallId": id_, "toolName": "weather"},
                "output": {"type": "text", "value": weather},
            }
        ),
    },
    assistant([text(ANSWER)]),
]
UI = [
    {"id": "m1", "role": "user", "parts": [text(QUESTION), {"type": "file", "mediaType": "image/png", "url": PNG_URL}]},
    {
        "id": "m2",
        "role": "assistant",
        "parts": [
            {"type": "step-start"},
            {"type": "reasoning", "text": THOUGHT, "providerMetadata": {"anthropic": {"signature": SIGNATURE}}},
            text(ASIDE) | {"state": "done"},
            *each_call(
                lambda id_, city, weather: {
                    **{"type": "tool-weather", "toolCallId": id_, "state": "output-available"},
                    **{"input": {"city": city}, "output": weather, "callProviderMetadata": _GOOGLE},
                }
            ),
            {"type": "step-start"},
            text(ANSWER),
        ],
    },
]
SHAPES = {"chat": CHAT, "responses": RESPONSES, "anthropic": ANTHROPIC, "bedrock": BEDROCK, "ai-sdk": AI_SDK, "ui": UI}
