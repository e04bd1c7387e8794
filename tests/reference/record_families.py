"""Writes a tiny token classifier of each family with random weights, and what transformers makes of some sentences.

Each has its tokenizer in another kind of file. Usage: record_families.py tests/fixtures/families
"""

import json
import sys
from pathlib import Path

import sentencepiece
import tokenizers
import torch
import transformers
from safetensors.torch import save_file

WORDS = "Ann Bob Lee saw the New Port Bay in Oslo left and then went home by boat".split()
SENTENCES = [["Ann", "left", "Oslo"], ["Bobs", "café", "ﬁne", "it's", "3.5", "boathouse", "東"], WORDS + WORDS[:6]]
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
SIZES |= {"max_position_embeddings": 128}


def word_pieces(folder):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, "##s", "##house", "'", "."]
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')


def byte_pairs(specials):
    tokenizer = tokenizers.ByteLevelBPETokenizer(add_prefix_space=True)
    tokenizer.train_from_iterator(WORDS * 2, vocab_size=330, special_tokens=specials, show_progress=False)
    return tokenizer


def deberta(folder):
    with (folder / "spm.model").open("wb") as model:
        (folder / "rules.tsv").write_text("FB01\t66 69\n")
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(WORDS * 20 + ["fine"]),
            model_writer=model,
            vocab_size=60,
            hard_vocab_limit=False,
            normalization_rule_tsv=folder / "rules.tsv",
            user_defined_symbols=["house"],
            minloglevel=2,
            **{"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3},
            **{"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"},
        )
        (folder / "rules.tsv").unlink()
    relative = {"relative_attention": True, "position_buckets": 8, "max_relative_positions": 40}
    relative |= {"share_att_key": True, "pos_att_type": "p2c|c2p", "norm_rel_ebd": "layer_norm"}
    return transformers.DebertaV2Config(vocab_size=64, position_biased_input=False, **relative, **SIZES)


def distilbert(folder):
    word_pieces(folder)
    return transformers.DistilBertConfig(32, 128, n_layers=2, n_heads=2, dim=16, hidden_dim=24)


def electra(folder):
    word_pieces(folder)
    (folder / "added_tokens.json").write_text('{"café": 26}')
    return transformers.ElectraConfig(vocab_size=32, embedding_size=8, **SIZES)


def modernbert(folder):
    tokenizer = byte_pairs(["[PAD]", "[CLS]", "[SEP]"])
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}')
    ids = {"pad_token_id": 0, "bos_token_id": 1, "cls_token_id": 1, "eos_token_id": 2, "sep_token_id": 2}
    return transformers.ModernBertConfig(vocab_size=330, local_attention=8, reference_compile=False, **ids, **SIZES)


def roberta(folder):
    byte_pairs(["<s>", "<pad>", "</s>", "<unk>", "<mask>"]).save_model(str(folder))
    return transformers.RobertaConfig(vocab_size=330, type_vocab_size=1, **SIZES)


def record(folder, config):
    torch.manual_seed(1)
    config.id2label = dict(enumerate(["O", "B-PER", "I-PER"]))
    config.label2id = {tag: number for number, tag in config.id2label.items()}
    model = transformers.AutoModelForTokenClassification.from_config(config).eval()
    for name, weight in model.named_parameters():
        is_scale = "norm" in name.lower() and name.endswith("weight")
        weight.data.normal_(float(is_scale), 1 if "word_embeddings" in name else 0.2)
    model.save_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    pieces, states, scores = [], [], []
    for words in SENTENCES:
        encoding = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        firsts = [encoding.word_ids().index(word) for word in range(len(words))]
        pieces += encoding.input_ids[0].tolist()
        states.append(model.base_model(encoding.input_ids)[0][0, firsts])
        scores.append(model(encoding.input_ids)[0][0, firsts])
    save_file({"states": torch.cat(states), "scores": torch.cat(scores)}, folder / "recorded.safetensors")
    (folder / "recorded.json").write_text(json.dumps({"sentences": SENTENCES, "pieces": pieces}))


for family in (deberta, distilbert, electra, modernbert, roberta):
    target = Path(sys.argv[1]) / family.__name__
    target.mkdir(parents=True, exist_ok=True)
    record(target, family(target))
