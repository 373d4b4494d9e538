"""As much of the Hugging Face Hub as `forge publish` uses, on 127.0.0.1."""

import base64
import json
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote, urlsplit

import yaml

COMMIT = "a" * 40


@dataclass
class Repo:
    private: bool
    files: dict = field(default_factory=lambda: {".gitattributes": b""})
    tags: dict = field(default_factory=dict)


class Hub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.requests, self.refusing = {}, [], False

    def answer(self, parts, body):
        """The JSON for a request under /api/, or None if there is no such repository."""
        match parts:
            case ["whoami-v2"]:
                return {"name": "team"}
            case ["repos", "create"]:
                asked = json.loads(body)
                name = f"{asked['organization']}/{asked['name']}"
                private = asked.get("private") or asked.get("visibility") == "private"
                self.repos.setdefault(name, Repo(private))
                return {"url": f"{self.url}/datasets/{name}"}
            case ["datasets", owner, name, *rest]:
                repo = self.repos.get(f"{owner}/{name}")
                return repo and self._about(repo, f"{owner}/{name}", rest, body)
        return {}

    def _about(self, repo, name, parts, body):
        match parts:
            case []:
                return {"id": name, "private": repo.private, "sha": COMMIT}
            case ["revision", tag]:
                card = next(yaml.safe_load_all(repo.tags.get(tag, repo.files)["README.md"]))
                return {"id": name, "private": repo.private, "sha": COMMIT, "cardData": card}
            case ["refs"]:
                tags = [
                    {"name": t, "ref": f"refs/tags/{t}", "targetCommit": COMMIT} for t in repo.tags
                ]
                return {"branches": [], "converts": [], "tags": tags}
            case ["tree", _]:
                return [{"type": "file", "path": p, "size": 1, "oid": COMMIT} for p in repo.files]
            case ["preupload", _]:
                plain = {"uploadMode": "regular", "shouldIgnore": False}
                return {"files": [file | plain for file in json.loads(body)["files"]]}
            case ["commit", "main"]:
                for line in map(json.loads, body.splitlines()):
                    if line["key"] == "file":
                        repo.files[line["value"]["path"]] = base64.b64decode(
                            line["value"]["content"]
                        )
                    elif line["key"] == "deletedFile":
                        del repo.files[line["value"]["path"]]
                return {
                    "commitUrl": f"{self.url}/datasets/{name}/commit/{COMMIT}",
                    "commitOid": COMMIT,
                }
            case ["tag", _]:
                repo.tags[json.loads(body)["tag"]] = dict(repo.files)
            case ["settings"]:
                asked = json.loads(body)
                repo.private = asked.get("private", asked.get("visibility") == "private")
        return {}


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        self.server.requests.append(self.path)
        parts = [unquote(part) for part in urlsplit(self.path).path.split("/")[2:]]
        answer = {"error": "No rights"} if self.server.refusing else self.server.answer(parts, body)
        self.send_response(403 if self.server.refusing else 404 if answer is None else 200)
        if answer is None:
            self.send_header("X-Error-Code", "RepoNotFound")
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({} if answer is None else answer).encode())

    do_GET = do_POST = do_PUT = _serve

    def log_message(self, *_):
        pass
