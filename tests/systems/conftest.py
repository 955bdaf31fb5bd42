import pytest

from hewal.models.conll import as_printed
from hewal.models.systems.jobs import Job
from hewal.models.systems.settings import read_training
from tests.evaluation.corpora import visits

EXAMPLES = [as_printed(sentence) for sentence in visits(64)]


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    import torch

    torch.set_num_threads(1)  # other tests run beside these


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A folder like those of Hugging Face, with an untrained BERT that reads letters, 40 at a time."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    letters = sorted({*"".join(example.text for example in EXAMPLES), "a"} - {" "})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    pieces += sorted({word for example in EXAMPLES for word in example.text.replace(".", "").split()})
    tokeniser = Tokenizer(models.WordPiece({piece: number for number, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokeniser.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokeniser.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    folder = tmp_path_factory.mktemp("encoder")
    PreTrainedTokenizerFast(tokenizer_object=tokeniser, pad_token="[PAD]").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=44, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def job(encoder, tmp_path_factory):
    """Tests that ask for the same training share it."""
    kept = tmp_path_factory.mktemp("work")

    def make(system, examples=EXAMPLES, work=kept, **settings):
        return Job(read_training(system, "ckb", {"encoder": encoder, "epochs": 50} | settings), examples, work)

    return make
