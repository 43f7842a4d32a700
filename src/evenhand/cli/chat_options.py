"""The options through which commands name a chat endpoint."""

from typing import Annotated

import typer

ChatUrlOption = Annotated[
    str | None,
    typer.Option(
        "--chat-url",
        metavar="URL",
        help="Send text to this OpenAI-compatible server. By default, EVENHAND_CHAT_URL or none. "
        "A key goes in EVENHAND_CHAT_KEY.",
    ),
]
ChatModelOption = Annotated[
    str | None,
    typer.Option(
        "--chat-model",
        metavar="NAME",
        help="The model to ask. By default, EVENHAND_CHAT_MODEL or the server's only model.",
    ),
]
NoChatCacheOption = Annotated[
    bool, typer.Option("--no-chat-cache", help="Neither read nor keep the chat server's replies.")
]
