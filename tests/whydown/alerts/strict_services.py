"""Stand-ins for the services that take alerts. Each refuses what its documentation says that the real one refuses."""

import html
import re
from urllib.parse import unquote, urlsplit


def length(text):
    return len(text.encode("utf-16-le")) // 2


class PagerDuty:
    """Events API v2. A trigger with the key of an open incident is added to that, and pages nobody."""

    url = f"pagerduty://{'k' * 32}@apikey"

    def __init__(self):
        self.open, self.pages = {}, 0

    def accepts(self, request):
        event = request.json
        key = event.get("dedup_key", f"random-{self.pages}")
        if len(request.body) > 512 * 1024 or len(key) > 255 or len(event["routing_key"]) != 32:
            return False
        if event["event_action"] == "resolve":
            self.open.pop(key, None)
            return "dedup_key" in event
        payload = event["payload"]
        if length(payload["summary"]) > 1024 or payload["severity"] not in ("critical", "error", "warning", "info"):
            return False
        self.pages += key not in self.open
        self.open[key] = payload
        return True


class Opsgenie:
    """Alert API v2. An alert with the alias of an open one only raises its count."""

    url = "opsgenie://apikey"

    def __init__(self):
        self.open, self.pages = {}, 0

    def accepts(self, request):
        address, alert = urlsplit(request.path), request.json
        if request.headers["Authorization"] != "GenieKey apikey":
            return False
        if closed := re.fullmatch(r"/v2/alerts/(.+)/close", address.path):
            if address.query == "identifierType=alias":
                self.open.pop(unquote(closed[1]), None)
            return length(alert["note"]) <= 25_000
        if any(
            length(alert.get(name, "")) > most
            for name, most in {"message": 130, "alias": 512, "description": 15_000}.items()
        ):
            return False
        key = alert.get("alias", f"random-{self.pages}")
        self.pages += key not in self.open
        self.open[key] = alert
        return True


class Discord:
    url = f"discord://{'1' * 24}/{'t' * 64}"

    def accepts(self, request):
        return length(request.json.get("content", "")) <= 2000 and all(
            length(each["title"]) <= 256 and length(each["description"]) <= 4096
            for each in request.json.get("embeds", ())
        )


class DiscordEmbeds(Discord):
    url = f"{Discord.url}?format=markdown"


class Slack:
    url = "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ"

    def accepts(self, request):
        (attachment,) = request.json["attachments"]
        limits = {"header": 150, "section": 3000}
        blocks = [each for each in attachment.get("blocks", ()) if each["type"] in limits]
        fit = all(length(each["text"]["text"]) <= limits[each["type"]] for each in blocks)
        return fit and length(attachment.get("text", "")) <= 40_000


class SlackBlocks(Slack):
    url = f"{Slack.url}?blocks=yes"


class Teams:
    url = "workflows://127.0.0.1/flow/signature"

    def accepts(self, request):
        return len(request.body) <= 28 * 1024


class Telegram:
    """Its limit is on the text that is left when the HTML has been parsed."""

    url = "tgram://123456789:abcdefg_hijklmnop/12345"

    def accepts(self, request):
        bare = re.sub(r"</?[bi]>", "", request.json["text"])
        is_sound = not re.search(r"[<>]|&(?!(?:lt|gt|amp|quot|#\d+|#x[0-9a-f]+);)", bare)
        return is_sound and 0 < length(html.unescape(bare)) <= 4096
