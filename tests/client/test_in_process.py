"""Cases that need neither a server nor a process."""

import json
from argparse import Namespace
from unittest.mock import Mock

from commonbrain_client import Problem
from commonbrain_client.commands import memory, review
from commonbrain_client.transcripts import read_chat

from tests.client.laptop import PLACE


def test_a_log_whose_first_line_is_damaged_is_still_thinned(tmp_path):
    records = [{"role": "user", "content": "Hello"}, {"role": "tool", "content": "A private file"}]
    log = tmp_path / "chat.jsonl"
    log.write_text("\n".join(['of a line"}', *map(json.dumps, records)]))
    assert json.loads(read_chat(log).said) == records[0]


def test_rate_says_when_its_correction_was_not_saved(monkeypatch, capsys):
    correction = {"outcome": "chat_limit", "id": None, "detail": "Your report is saved, but not its correction."}
    rated = {**PLACE, "id": "a-1", "text": "Key 3", "masked": [], "correction": correction}
    monkeypatch.setattr(memory, "signed_in", lambda: Mock(rate=Mock(return_value=rated)))
    memory.rate(Namespace(id="a-1", rating="outdated", note=None, correction="Key 9", json=False))
    assert correction["detail"] in capsys.readouterr().out


def test_review_goes_on_past_a_proposal_that_has_gone():
    gone = Problem(404, "not_found", "There is no such proposal.", {})
    assert review._ask(Mock(proposal=Mock(side_effect=gone)), {"id": "a-1", "version": 1})
