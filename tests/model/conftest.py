import pytest
from tokenizers import Tokenizer

from granited.model.cache import prepare
from granited.model.settings import ModelSettings


@pytest.fixture(scope="module")
def tokenizer(model):
    return Tokenizer.from_file(str(prepare(ModelSettings()) / "tokenizer.json")).compile()
