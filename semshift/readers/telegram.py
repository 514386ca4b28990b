"""Telegram Desktop's export of a chat or of a whole account, as JSON or as HTML."""

import re
from collections.abc import Iterator
from typing import Any

from semshift.io.files import Source
from semshift.readers.document import Document
from semshift.readers.fields import describe, pick
from semshift.readers.records import whole_json
from semshift.readers.webpages import parse_page, whole_markup

_HTML_MESSAGE = '<div class="message default'


def read_telegram(source: Source) -> Iterator[Document]:
    """Telegram's export. A message is a document, by whoever first sent it."""
    for message in _from_html(source) if source.head.lstrip().startswith("<") else _from_json(source):
        fields = pick(message)
        yield describe(Document(fields["text"], "paragraphs"), fields)


def is_telegram(source: Source) -> bool:
    head = source.head
    if not head.lstrip().startswith("{"):
        return _HTML_MESSAGE in head
    is_chat = re.search(r'"messages"\s*:\s*\[', head) and re.search(r'"type"\s*:\s*"(message|service)"', head)
    return bool(is_chat or re.match(r'\s*\{\s*"about"\s*:\s*"[^"]*(Telegram|data you requested)', head))


def _from_json(source: Source) -> Iterator[dict[str, Any]]:
    export = whole_json(source, "Export it again, a chat or a few years at a time.")
    try:
        chats = [chat for part in ("chats", "left_chats") for chat in export.get(part, {}).get("list", ())]
        for chat in chats or [export]:
            for message in chat["messages"]:
                if message.get("type") != "service":
                    author = message.get("forwarded_from") or message.get("from")
                    yield {"title": chat.get("name"), "author": author} | {
                        key: message.get(key) for key in ("date", "text")
                    }
    except (AttributeError, KeyError, TypeError) as error:
        raise source.error("is not laid out as Telegram's export. Export it again, or pass --format jsonl.") from error


def _from_html(source: Source) -> Iterator[dict[str, Any]]:
    """Telegram writes the same few divisions for every message, and names a sender once for a run of them."""
    header, *messages = whole_markup(source).split(_HTML_MESSAGE)
    title, sender = next(iter(_divisions(header, "text bold")), ""), ""
    for message in messages:
        names = _divisions(message, "from_name")
        is_forwarded = 'class="forwarded body"' in message
        sender = names[0] if len(names) > is_forwarded else sender
        date = re.search(r'class="pull_right date details" title="([^"]*)"', message)
        yield {
            "title": title,
            "author": names[-1] if names else sender,
            "date": date and date[1],
            "text": "\n".join(_divisions(message, "text")),
        }


def _divisions(markup: str, name: str) -> list[str]:
    inner = (part.partition("</div>")[0] for part in markup.split(f'<div class="{name}">')[1:])
    return [parse_page(part.partition('<span class="date')[0]).text for part in inner]
