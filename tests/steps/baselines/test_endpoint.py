"""The `llm` system against a stand-in for an OpenAI-compatible server."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import corpusforge
from tests.steps.baselines.made_up import toy_pairs

KEY = "secret-key-0123456789"
SIMPLE = {pair["complex"]: pair["simple"] for pair in toy_pairs()}


class StandIn(BaseHTTPRequestHandler):
    """Answers with `server.faults` first. It simplifies well only at temperature 0.3."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "garbled":
            self.wfile.write(f"{self.headers['Authorization']}\r\n".encode())
            return
        text = re.findall(r"Complex: (.*)", request["messages"][0]["content"])[-1]
        text = SIMPLE[text] if request["temperature"] == 0.3 else text
        content = "" if fault == "empty" else f'Here you are:\n\n"{text}"\n\nI hope that helps.'
        body = {"choices": [{"message": {"content": content}}]}
        if isinstance(fault, int):
            body = {"error": f"no, {self.headers['Authorization']}"}
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Retry-After", "0")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("FORGE_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.faults = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def ask(server, toy, tmp_path):
    def run(**options):
        address = f"http://127.0.0.1:{server.server_port}/v1"
        options = {"split": "test", "model": "any", "endpoint": address, "workers": 1} | options
        figures = corpusforge.simplify(toy, with_="llm", output=tmp_path / "out.txt", **options)
        return figures, (tmp_path / "out.txt").read_text().splitlines()

    return run


def of_split(split, side):
    return [pair[side] for pair in toy_pairs() if pair["split"] == split]


def test_passing_faults_and_empty_replies_are_retried(server, ask):
    server.faults += [429, 503, "empty", None, "empty", "empty", "empty"]
    figures, lines = ask()
    expected = of_split("test", "complex")
    assert lines == [expected[0], "", *expected[2:]]
    assert figures["empty"] == 1


def test_examples_and_temperature_come_from_validation_alone(server, ask):
    figures, lines = ask(shots=5, sweep=True)
    assert (figures["temperature"], lines) == (0.3, of_split("test", "simple"))
    prompts = [re.findall(r"Complex: (.*)", r["messages"][0]["content"]) for r in server.requests]
    sweep, final = prompts[: -len(lines)], prompts[-len(lines) :]
    assert {len(texts) for texts in final} == {6}
    shown = {text for texts in sweep for text in texts} | {t for texts in final for t in texts[:5]}
    assert shown <= set(of_split("validation", "complex"))


def test_the_prompt_can_be_replaced(server, ask, tmp_path):
    (tmp_path / "prompt.txt").write_text("In {language}, as {json}:\nComplex: {sentence}\n")
    ask(prompt=tmp_path / "prompt.txt")
    assert server.requests[0]["messages"][0]["content"].startswith("In English, as {json}:\n")


@pytest.mark.parametrize(("faults", "requests"), [([401], 1), ([307], 1), ([429] * 6, 6)])
def test_a_failure_is_bounded_hides_the_key_and_can_be_resumed(
    server, ask, tmp_path, faults, requests
):
    server.faults += [None] * 16 + faults
    with pytest.raises(corpusforge.ForgeError, match=f"answered {faults[0]}") as failure:
        ask(split="train")
    assert len(server.requests) <= 16 + requests + 15
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    assert KEY not in str(failure.value)

    server.requests.clear()
    _, lines = ask(split="train")
    assert lines == of_split("train", "complex")
    assert len(server.requests) == len(lines) - 16
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)


def test_a_garbled_answer_does_not_show_the_key(server, ask, monkeypatch):
    monkeypatch.setattr("urllib3.Retry.get_backoff_time", lambda _: 0)
    server.faults += ["garbled"] * 100
    with pytest.raises(corpusforge.ForgeError, match="did not answer") as failure:
        ask()
    assert KEY not in str(failure.value)


def test_examples_from_another_dataset_leave_out_the_test_sentences(server, ask, pairs):
    rows = [pair for pair in toy_pairs() if pair["split"] != "train"]
    ask(shots=5, examples_from=pairs(rows, "other", split="validation"))
    prompts = [re.findall(r"Complex: (.*)", r["messages"][0]["content"]) for r in server.requests]
    shown = {text for texts in prompts for text in texts[:5]}
    assert shown
    assert shown <= set(of_split("validation", "complex"))
