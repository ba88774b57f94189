"""Alerts on the running product: a real scheduler and worker, and receivers of our own on loopback."""

import threading
from http.server import HTTPServer

from aiosmtpd.controller import Controller
from standardwebhooks import Webhook

from tests.support.loopback import Handler, Inbox, free_port
from tests.support.server import eventually


def test_a_proposal_reaches_the_admins_by_webhook_and_by_mail(new_server, tmp_path, request):
    smtp = Controller(Inbox(), hostname="127.0.0.1", port=free_port())
    smtp.start()
    request.addfinalizer(smtp.stop)
    receiver = HTTPServer(("127.0.0.1", 0), Handler)
    receiver.status, receiver.document, receiver.requests = 200, {}, []
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    request.addfinalizer(receiver.shutdown)

    settings = {"COMMONBRAIN_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}", "COMMONBRAIN_ALLOW_PRIVATE_WEBHOOKS": "true"}
    with new_server(tmp_path, **settings) as server:
        api = server.api(server.token("oak"))
        chosen = api.patch("/settings", json={"webhook_url": f"http://127.0.0.1:{receiver.server_port}/in"}).json()
        api.post("/proposals", json={"text": "We ship by rail"})
        ((_, headers, body),) = eventually(lambda: receiver.requests)
        (mail,) = eventually(lambda: smtp.handler, seconds=120)
    assert "We ship by rail" in Webhook(chosen["webhook_secret"]).verify(body, dict(headers))["text"]
    assert (mail["To"], mail["Subject"]) == ("owner@oak.example", "1 proposal waits for approval in oak")
