"""Two web processes and two workers behind nginx, which share nothing but Postgres and Redis."""

import shutil
import subprocess
import sys
from collections import Counter

from benchmarks.clients import Brain
from benchmarks.doors import signed_in
from benchmarks.figures import in_turn, table
from benchmarks.peers.launch import listens
from benchmarks.stage import Stage, spawn, team_on
from tests.support.loopback import free_port
from tests.support.server import eventually

ROUNDS = 200
_NGINX = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {{}}
http {{
    log_format which $upstream_addr; access_log which.log which;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    upstream commonbrain {{ server {first}; server {second}; keepalive 16; }}
    server {{
        listen 127.0.0.1:{port};
        client_max_body_size 51m;
        location / {{
            proxy_pass http://commonbrain;
            proxy_http_version 1.1;
            proxy_set_header Connection "";
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $remote_addr;
        }}
    }}
}}
"""


def measure(stage: Stage) -> None:
    nginx = shutil.which("nginx")
    if nginx is None:
        print("\nThe fleet was not run: there is no nginx on PATH.", file=sys.stderr)
        return
    recall_set, folder, port, second_port = next(stage.recall_sets()), stage.folder(), free_port(), free_port()
    server = stage.serve(COMMONBRAIN_PUBLIC_URL=f"http://127.0.0.1:{port}")
    addresses = {"first": server.url.removeprefix("http://"), "second": f"127.0.0.1:{second_port}"}
    (folder / "nginx.conf").write_text(_NGINX.format(port=port, **addresses))
    second_web = spawn(server, "web", f"--port={second_port}")
    proxy = subprocess.Popen([nginx, "-p", folder, "-e", "error.log", "-c", folder / "nginx.conf"])
    for process in (second_web, spawn(server, "worker"), proxy):
        stage.running.enter_context(process)
        stage.running.callback(process.kill)
    eventually(lambda: listens(second_port) and listens(port))
    direct = team_on(server, "team")
    team = Brain(f"http://127.0.0.1:{port}", **direct.tokens)
    rate, stale = team.load(recall_set.facts), 0
    # nginx takes its servers in turn, so each read goes to the process that did not see the write.
    for number in range(ROUNDS):
        fact = team.rest("/facts", {"text": f"Pallet {number} is kept in the north aisle"})
        stale += fact["text"] not in team.prompt()
        stale += fact["text"] not in team.tool("recall", {})["text"]
        team.rest(f"/facts/{fact['id']}", method="DELETE")
        stale += fact["text"] in team.search(f"pallet {number}")
    browser = signed_in(server, "team", url=team.url)
    pages = Counter(browser.get("/memory").status_code for _ in range(10))
    runs = in_turn(
        {"direct": direct.search, "nginx": team.search}, (question.text for question in recall_set.questions)
    )
    shares = Counter((folder / "which.log").read_text().split())
    second_web.kill()
    answered = sum(bool(team.prompt()) for _ in range(ROUNDS))
    figures = {
        "Requests to each web process": " and ".join(f"{count:,}" for count in shares.values()),
        f"Stale answers in {3 * ROUNDS} reads after a write": stale,
        "Pages of 10 that kept their sign-in": pages[200],
        "Facts/s, loading": rate,
        "Search p50 ms, direct and through nginx": f"{runs['direct'].p50:.1f} and {runs['nginx'].p50:.1f}",
        f"Answered of {ROUNDS}, with one web process killed": answered,
    }
    table("Two of each, behind nginx", [{"What": name, "": value} for name, value in figures.items()])
