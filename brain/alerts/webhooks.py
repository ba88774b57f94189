"""Posts a signed message to a team's webhook, as the Standard Webhooks specification has it."""

import base64
import hmac
import ipaddress
import socket
import time
from typing import Any, NamedTuple

import orjson
import urllib3
from django.conf import settings
from urllib3.util import Url, parse_url

from brain.models import Preferences
from brain.models.preferences import WEBHOOK_LIMIT
from foundation.refusals import Invalid

SECONDS = 5
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Delivery(NamedTuple):
    error: str = ""
    retry_after: int = 0


def accept_webhook_url(raw: str) -> str:
    """The address is itself a secret, as Slack's are, so it is checked but not masked."""
    address = raw.strip()
    if address:
        _resolve(address)
    return address


def deliver(chosen: Preferences, message: dict[str, Any], *, message_id: str) -> Delivery:
    body, sent_at = orjson.dumps(message), str(int(time.time()))
    key = base64.b64decode(chosen.webhook_secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{sent_at}.".encode() + body, "sha256")).decode()
    headers = {"webhook-id": message_id, "webhook-timestamp": sent_at, "webhook-signature": f"v1,{signature}"}
    try:
        url, ip = _resolve(chosen.webhook_url)
        # The address that was checked is the one dialled, so a name can't be pointed elsewhere in between.
        with _pool(url, ip) as pool:
            headers |= {"Host": url.netloc or "", "Content-Type": "application/json"}
            answer = pool.urlopen("POST", url.request_uri, body, headers, redirect=False, preload_content=False)
            answer.close()
    except Invalid as refusal:
        return Delivery(refusal.cause)
    except urllib3.exceptions.HTTPError as error:
        return Delivery(f"It could not be reached ({type(error).__name__}).")
    wait = answer.headers.get("Retry-After", "")
    return (
        Delivery()
        if answer.status < 300
        else Delivery(f"It answered {answer.status}.", int(wait[:6]) if wait.isdecimal() else 0)
    )


def _pool(url: Url, ip: str) -> urllib3.HTTPConnectionPool:
    options: dict[str, Any] = {"timeout": urllib3.Timeout(total=SECONDS), "retries": False}
    if url.scheme == "http":
        return urllib3.HTTPConnectionPool(ip, url.port, **options)
    return urllib3.HTTPSConnectionPool(ip, url.port, server_hostname=(url.host or "").strip("[]"), **options)


def _resolve(address: str) -> tuple[Url, str]:
    schemes = ("https", "http") if settings.ALLOW_PRIVATE_WEBHOOKS else ("https",)
    try:
        url = parse_url(address)
        if (
            url.scheme not in schemes
            or not url.host
            or url.auth
            or len(address) > WEBHOOK_LIMIT
            or not address.isprintable()
        ):
            raise ValueError
        found = [
            str(info[4][0]) for info in socket.getaddrinfo(url.host.strip("[]"), url.port, type=socket.SOCK_STREAM)
        ]
    except ValueError:
        raise Invalid(
            "webhook_url", f"Give an https address of up to {WEBHOOK_LIMIT} characters, with no user name."
        ) from None
    except OSError:
        raise Invalid("webhook_url", "Its host name could not be looked up.") from None
    if not settings.ALLOW_PRIVATE_WEBHOOKS and not all(map(_is_public, found)):
        raise Invalid("webhook_url", "This leads to a private address, which the server's operator has not allowed.")
    return url, found[0]


def _is_public(text: str) -> bool:
    ip = ipaddress.ip_address(text)
    if isinstance(ip, ipaddress.IPv6Address):
        carried = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        ip = carried or ip
    return ip.is_global and not ip.is_multicast
