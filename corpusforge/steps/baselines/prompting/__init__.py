"""Asking a language model to simplify: the prompt, the reply and the endpoint."""
