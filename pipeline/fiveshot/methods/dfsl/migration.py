"""Brings earlier model files up to date, as data: each new setting gets its old value."""

from fiveshot.core.model_file import ModelFile


def from_format_1(model: ModelFile) -> ModelFile:
    return model
