"""Transformer models. The modules named `*_torch` are imported only by a child process."""

from corpusforge.dataset.commands import Job
from corpusforge.similarity.hub import fetch_model, model_revision
from corpusforge.similarity.torch_process import TorchProcess
from corpusforge.text.languages import Language


def revision(name: str) -> str:
    return model_revision(fetch_model(name))


class Models:
    """Generation by any model, in a child that keeps it loaded until the job ends."""

    def __init__(self, job: Job) -> None:
        self._child = job.enter_context(TorchProcess())
        self._child.call("torch:set_num_threads", job.workers)

    def rewrite(self, name: str, texts: list[str], source: Language, target: Language) -> list[str]:
        """Translate, or with one language for both, simplify."""
        return self._call("rewrite", name, texts, source, target)

    def chat(
        self, name: str, prompts: list[str], texts: list[str], temperature: float, seed: int
    ) -> list[str]:
        """Replies to prompts about `texts`, whose lengths limit the replies'."""
        return self._call("chat", name, prompts, texts, temperature, seed)

    def _call(self, function: str, name: str, *arguments: object) -> list[str]:
        where = f"{__name__}.generate_torch:{function}"
        texts: list[str] = self._child.call(where, fetch_model(name), *arguments)
        return texts
