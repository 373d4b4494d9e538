"""Which words of a text are most topical, by latent Dirichlet allocation over all the texts."""

import polars as pl

from corpusforge.text.languages import Language
from corpusforge.text.words import split_words

_TOPICS = 20
_MOST_TEXTS = 20_000  # more would take longer and change little


class Topics:
    def __init__(self, texts: pl.Series, language: Language, seed: int) -> None:
        from sklearn.decomposition import LatentDirichletAllocation
        from sklearn.feature_extraction.text import CountVectorizer

        def content_words(text: str) -> list[str]:
            words = split_words(text.lower(), language)
            return [word for word in words if word not in language.function_words] or [""]

        self._counter = CountVectorizer(analyzer=content_words).fit(texts)
        sample = texts.sample(min(len(texts), _MOST_TEXTS), seed=seed)
        self._model = LatentDirichletAllocation(min(_TOPICS, len(sample)), random_state=seed)
        self._model.fit(self._counter.transform(sample))

    def word_weights(self, texts: pl.Series) -> list[dict[str, float]]:
        """For each text, the probability of each of its words under the text's own topics."""
        counts, names = self._counter.transform(texts), self._counter.get_feature_names_out()
        in_topic = self._model.components_ / self._model.components_.sum(axis=1, keepdims=True)
        return [
            dict(zip(names[row.indices], (mix @ in_topic[:, row.indices]).tolist(), strict=True))
            for row, mix in zip(counts, self._model.transform(counts), strict=True)
        ]
