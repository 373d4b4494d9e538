"""A client for OpenAI-compatible chat endpoints. The key lives in memory and in one header."""

import os
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from corpusforge.dataset.errors import ForgeError

KEY_VARIABLE = "FORGE_API_KEY"

_RETRIES = 5
_EMPTY_RETRIES = 2
_LONGEST_WAIT, _TIMEOUT = 120, 300  # seconds
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)


def check_address(address: str) -> None:
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ForgeError("--endpoint takes an address such as http://127.0.0.1:8000/v1.")
    if parts.username or parts.password or parts.query:
        raise ForgeError(f"--endpoint takes a plain address. Put the key in ${KEY_VARIABLE}.")


class Endpoint:
    def __init__(self, address: str, model: str, at_once: int) -> None:
        import urllib3

        self._url = address.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._model, self._at_once = model, at_once
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ForgeError(f"${KEY_VARIABLE} holds a character that no key has. Set it again.")
        retries = urllib3.Retry(
            _RETRIES,
            allowed_methods=None,
            status_forcelist=_PASSING_FAULTS,
            backoff_factor=0.25,
            retry_after_max=_LONGEST_WAIT,
            raise_on_status=False,
        )
        self._pool = urllib3.PoolManager(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            retries=retries,
            timeout=_TIMEOUT,
            maxsize=at_once,
        )

    def complete(self, prompts: list[str], temperature: float, seed: int) -> list[str]:
        """A reply to each prompt; an empty one only if it came back empty every time."""

        def insist(prompt: str) -> str:
            seeds = range(seed, seed + 1 + _EMPTY_RETRIES)
            replies = (self._ask(prompt, temperature, attempt) for attempt in seeds)
            return next((reply for reply in replies if reply.strip()), "")

        with ThreadPoolExecutor(self._at_once) as threads:
            return list(threads.map(insist, prompts))

    def _ask(self, prompt: str, temperature: float, seed: int) -> str:
        from urllib3.exceptions import HTTPError

        request = {
            "model": self._model,
            "messages": [{"role": "user", "content": prompt}],
            "temperature": temperature,
            "seed": seed,
        }
        try:
            # A redirect would take the text to an address that the user did not name.
            response = self._pool.request("POST", self._url, json=request, redirect=False)
        except HTTPError as error:
            raise self._failure(f"did not answer in {_RETRIES + 1} tries: {error}") from None
        said = self._without_key(response.data.decode(errors="replace"))[:300].strip()
        if response.status != 200:
            fix = f"${KEY_VARIABLE}" if response.status in (401, 403) else "the address and --model"
            raise self._failure(f"answered {response.status}: {said}\nCheck {fix}")
        try:
            choices = response.json()["choices"]
            return self._without_key(choices[0]["message"]["content"] or "") if choices else ""
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failure(f"did not answer with a chat completion: {said}") from None

    def _without_key(self, text: str) -> str:
        """Some servers repeat the key when they refuse it. A very short one is a placeholder."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def _failure(self, cause: str) -> ForgeError:
        cause = self._without_key(cause)
        return ForgeError(f"{self._url} {cause}. Run the same command again to resume.")
