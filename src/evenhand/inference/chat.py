"""Asks an OpenAI-compatible chat server for JSON of a given shape."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from evenhand.inference import chat_http as http
from evenhand.inference import chat_protocol as protocol
from evenhand.inference.chat_cache import ReplyCache
from evenhand.inference.chat_errors import ChatError, ChatUnavailableError, quotable
from evenhand.inference.chat_pacing import Pacing
from evenhand.settings.endpoint import Endpoint

Result = TypeVar("Result")


class ChatClient:
    """Threads can share one client. It sends nothing until it is asked."""

    def __init__(
        self, endpoint: Endpoint, cache: Path | None, *, pacing: Pacing | None = None
    ) -> None:
        """`cache` is the model cache's folder."""
        self.endpoint = endpoint
        self._cache = ReplyCache(cache) if cache and endpoint.cache else None
        self._pacing = pacing or Pacing()
        self._model = endpoint.model
        self._model_lock = threading.Lock()
        self._refused_fields: frozenset[str] = frozenset()

    def model(self) -> str:
        """The model that was named, or else the server's only one."""
        with self._model_lock:
            self._model = self._model or self._call(self._only_model)
            return self._model

    def ask(
        self, instructions: str, data: object, schema: protocol.Schema, *, most_tokens: int = 2048
    ) -> Any:
        """The model's answer, which fits `schema`, or a ChatError.

        `instructions` must be the program's own words. Users' text goes in `data`.
        """
        url, key = self.endpoint.api_root, self.endpoint.key
        request = protocol.request_for(
            self.model(), instructions, data, schema, most_tokens=most_tokens
        )
        if self._cache and (kept := self._cache.read(url, request)):
            with suppress(ChatError):
                return json.loads(protocol.checked_json(kept, schema, key))
        answer = protocol.checked_json(self._call(lambda: self._complete(request)), schema, key)
        if self._cache:
            self._cache.write(url, request, answer)
        return json.loads(answer)

    def _call(self, attempt: Callable[[], Result]) -> Result:
        self._pacing.admit()
        try:
            result = http.retrying(self._pacing)(attempt)
        except ChatUnavailableError as fault:
            retry_after = fault.retry_after if isinstance(fault, http.PassingError) else 0.0
            self._pacing.failed(str(fault), retry_after=retry_after)
            raise
        except ChatError:
            # One question went wrong, but the server is there.
            self._pacing.answered()
            raise
        self._pacing.answered()
        return result

    def _complete(self, request: protocol.Request) -> str:
        refused = self._refused_fields
        while True:
            sent = protocol.without(request, refused)
            response = http.send(self.endpoint, "/chat/completions", sent)
            if response.status == 200:
                self._refused_fields |= refused
                return protocol.content_of(response.json())
            field = protocol.refused_field(sent, response.status, response.complaint())
            if field is None:
                raise http.failure(self.endpoint, response)
            refused |= {field}

    def _only_model(self) -> str:
        response = http.send(self.endpoint, "/models")
        if response.status not in (200, 404):
            raise http.failure(self.endpoint, response)
        names = protocol.model_names(response.json())
        listed = quotable(", ".join(names), self.endpoint.key)
        # The name goes into reports, so it must be safe to show as it is.
        if names == [listed]:
            return listed
        offer = f"offers {listed}" if names else "lists no model"
        raise ChatUnavailableError(
            f"{http.server_name(self.endpoint)} {offer}. "
            "Name one with --chat-model or EVENHAND_CHAT_MODEL."
        )
