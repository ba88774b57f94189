import os
import re
import shlex
import site
import subprocess
import sys
import tomllib
import zipfile

import httpx2
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.server import ROOT, Server, await_indexed


def test_the_wheel_holds_every_file_and_serves_outside_the_checkout(tmp_path, embedding_model):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        packed = set(wheel.namelist())
    packages = {name.partition("/")[0] for name in packed if ".dist-info" not in name}
    sources = [path for name in packages for path in (ROOT / name).rglob("*.*") if path.suffix != ".pyc"]
    assert {str(path.relative_to(ROOT)) for path in sources} <= packed

    search_path = os.pathsep.join([str(tmp_path / "installed"), *site.getsitepackages()])
    with Server(
        tmp_path, "--demo", program=(sys.executable, "-P", "-m", "commonbrain"), PYTHONPATH=search_path
    ) as server:
        browser = httpx2.Client(base_url=server.url, follow_redirects=True)
        page = browser.get(server.link("demo")[0]).text
        assert "Waiting for approval" in page
        assert {browser.get(path).status_code for path in re.findall(r'"(/static/[^"]+)"', page)} == {200}


def test_the_lock_file_satisfies_the_projects_requirements():
    pins = [Requirement(line) for line in (ROOT / "requirements.txt").read_text().splitlines()]
    locked = {pin.name: next(iter(pin.specifier)).version for pin in pins if not pin.marker or pin.marker.evaluate()}
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert locked[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_readmes_examples_do_what_it_says(server):
    token = server.token("readme")
    readme = (ROOT / "README.md").read_text().replace("\\\n", "")
    propose, search, prompt = re.findall(r"^ *(curl .*)$", readme, re.MULTILINE)

    def run(example):
        words = shlex.split(example.replace("$TOKEN", token).replace("http://127.0.0.1:8000", server.url))
        return subprocess.run(words, capture_output=True, text=True, check=True).stdout

    assert '"outcome":"pending"' in run(propose)
    admin = server.api(token)
    (waiting,) = admin.get("/proposals").json()["results"]
    admin.post(f"/proposals/{waiting['id']}/approve", json={"version": 1})
    await_indexed(admin)
    assert waiting["text"] in run(search)
    assert waiting["text"] in run(prompt)
