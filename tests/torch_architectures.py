"""Small PyTorch models, written as tutorials and bug reports write them.

`SOUND` and `FAULTY` map a name to a `Case`. Most classes take the mistake as an option, so that a
faulty model and its mended twin differ in one line.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

WORDS, SIZE, CLASSES, WIDTH = 40, 8, 3, 12
LENGTHS = (5, 12, 3, 9, 7, 4)


def padded_ids(lengths=LENGTHS, width=WIDTH, front=False, pad=0):
    ids = torch.randint(2, WORDS, (len(lengths), width), generator=torch.Generator().manual_seed(0))
    real = torch.arange(width) < torch.tensor(lengths)[:, None]
    return ids.masked_fill(~(real.flip(1) if front else real), pad)


def masked_mean(x, mask):
    mask = mask.unsqueeze(-1).to(x.dtype)
    return (x * mask).sum(1) / mask.sum(1).clamp(min=1e-9)


class Base(nn.Module):
    def __init__(self, features=SIZE, padding_idx=0, **layers):
        super().__init__()
        self.embedding = nn.Embedding(WORDS, SIZE, padding_idx=padding_idx)
        for name, layer in layers.items():
            self.add_module(name, layer)
        self.fc = nn.Linear(features, CLASSES)


class LastState(Base):
    def __init__(self, read):
        super().__init__(lstm=nn.LSTM(SIZE, SIZE, batch_first=True))
        self.read = read

    def forward(self, text):
        output, (hidden, _) = self.lstm(self.embedding(text))
        if self.read == "hidden":
            return self.fc(hidden[-1])
        if self.read == "position":
            return self.fc(output[:, -1])
        if self.read == "mean":
            return self.fc(output.mean(dim=1))
        return self.fc(output[torch.arange(len(text)), (text != 0).sum(1) - 1])


class SortedSentiment(Base):
    """Steps first, and lengths that must be sorted and on the processor."""

    def __init__(self, packs=True):
        super().__init__(2 * SIZE, rnn=nn.LSTM(SIZE, SIZE, 2, bidirectional=True, dropout=0.5))
        self.dropout, self.packs = nn.Dropout(0.5), packs

    def forward(self, text, text_lengths):
        embedded = self.dropout(self.embedding(text))
        if self.packs:
            embedded = pack_padded_sequence(embedded, text_lengths)
        _, (hidden, _) = self.rnn(embedded)
        return self.fc(self.dropout(torch.cat((hidden[-2], hidden[-1]), dim=1))).squeeze()


class PackedGru(Base):
    def __init__(self, read):
        super().__init__(gru=nn.GRU(SIZE, SIZE, batch_first=True))
        self.read = read

    def forward(self, ids, lengths):
        lengths, order = lengths.sort(descending=True)
        packed = pack_padded_sequence(self.embedding(ids[order]), lengths, batch_first=True)
        output, _ = pad_packed_sequence(self.gru(packed)[0], batch_first=True)
        if self.read == "last":
            return self.fc(output[order.argsort()][:, -1, :])
        pooled = masked_mean(output, ids[order] != 0)  # fails unless some row is full
        return self.fc(pooled if self.read == "still sorted" else pooled[order.argsort()])


class Tagger(Base):
    def __init__(self, packs):
        super().__init__(2 * SIZE, lstm=nn.LSTM(SIZE, SIZE, batch_first=True, bidirectional=True))
        self.packs = packs

    def forward(self, s):
        lengths, x = (s != 0).sum(1), self.embedding(s)
        if self.packs:
            x = pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
            x, _ = pad_packed_sequence(self.lstm(x)[0], batch_first=True)
        else:
            x, _ = self.lstm(x)
        return F.log_softmax(self.fc(x.reshape(-1, x.shape[2])), dim=1)


class WordModel(nn.Module):
    """A language model with tied weights, which also returns its state."""

    def __init__(self):
        super().__init__()
        self.encoder, self.rnn = nn.Embedding(WORDS, SIZE), nn.LSTM(SIZE, SIZE)
        self.decoder = nn.Linear(SIZE, WORDS)
        self.decoder.weight = self.encoder.weight

    def forward(self, words, hidden=None):
        output, hidden = self.rnn(self.encoder(words), hidden)
        return self.decoder(output).view(-1, WORDS), hidden


class Pooled(Base):
    def __init__(self, pool, padding_idx=0):
        super().__init__(padding_idx=padding_idx)
        self.pool = pool

    def forward(self, ids):
        x, mask = self.embedding(ids), ids != 0
        if self.pool == "mean":
            x = x.mean(1)
        elif self.pool == "max":
            x = x.max(dim=1).values
        elif self.pool == "masked max":
            x = x.masked_fill(~mask[..., None], -math.inf).amax(1)
        elif self.pool == "sum":
            x = x.sum(1)
        else:
            x = masked_mean(x, mask if self.pool == "masked mean" else ~mask)
        return self.fc(x)


class Bag(nn.Module):
    def __init__(self, padding_idx):
        super().__init__()
        self.bag = nn.EmbeddingBag(WORDS, SIZE, padding_idx=padding_idx)
        self.fc = nn.Linear(SIZE, CLASSES)

    def forward(self, ids):
        return self.fc(self.bag(ids))


class Convolution(Base):
    def __init__(self, padding_idx):
        conv, norm = nn.Conv1d(SIZE, SIZE, 3, padding=1), nn.BatchNorm1d(SIZE)
        super().__init__(padding_idx=padding_idx, conv=conv, norm=norm)

    def forward(self, ids, mask):
        x = F.relu(self.norm(self.conv(self.embedding(ids).transpose(1, 2))))
        return {"logits": self.fc(masked_mean(x.transpose(1, 2), mask))}


class TextCnn(Base):
    def __init__(self):
        super().__init__(12, convs=nn.ModuleList(nn.Conv2d(1, 6, (k, SIZE)) for k in (2, 3)))

    def forward(self, text):
        embedded = self.embedding(text).unsqueeze(1)
        conved = [F.relu(conv(embedded)).squeeze(3) for conv in self.convs]
        return self.fc(torch.cat([F.max_pool1d(c, c.shape[2]).squeeze(2) for c in conved], dim=1))


class PositionalEncoding(nn.Module):
    def __init__(self):
        super().__init__()
        angles = torch.arange(64)[:, None] * torch.exp(torch.arange(0, SIZE, 2) * -0.5)
        self.register_buffer("pe", torch.cat([angles.sin(), angles.cos()], dim=1)[None])

    def forward(self, x):
        return x + self.pe[:, : x.size(1)]


class Encoder(Base):
    def __init__(self, hides):
        layer = nn.TransformerEncoderLayer(SIZE, 2, 16, batch_first=True)
        super().__init__(positions=PositionalEncoding(), encoder=nn.TransformerEncoder(layer, 2))
        self.hides = hides

    def forward(self, input_ids, attention_mask):
        x = self.positions(self.embedding(input_ids))
        hidden = {"padding": attention_mask == 0, "words": attention_mask.bool()}.get(self.hides)
        return self.fc(self.encoder(x, src_key_padding_mask=hidden)[:, 0])


class EncoderSum(Encoder):
    """The encoder's fast path zeroes the padding, and training does not."""

    def forward(self, src, src_key_padding_mask):
        x = self.encoder(self.embedding(src), src_key_padding_mask=src_key_padding_mask)
        return self.fc(x.sum(1))


class SelfAttention(Base):
    def __init__(self, batch_first=True):
        super().__init__(attention=nn.MultiheadAttention(SIZE, 2, batch_first=batch_first))

    def forward(self, ids, padding_mask):
        x = self.embedding(ids)
        hidden = padding_mask if self.attention.batch_first else None
        x, weights = self.attention(x, x, x, key_padding_mask=hidden)
        return self.fc(masked_mean(x, ~padding_mask)), weights


class Heads(nn.Module):
    def __init__(self):
        super().__init__()
        self.qkv, self.out = nn.Linear(SIZE, 3 * SIZE), nn.Linear(SIZE, SIZE)

    def forward(self, x, mask):
        q, k, v = self.qkv(x).view(*x.shape[:2], 3, 2, SIZE // 2).permute(2, 0, 3, 1, 4)
        scores = (q @ k.transpose(-2, -1) / 2).masked_fill(mask == 0, -1e9)
        return self.out((scores.softmax(-1) @ v).transpose(1, 2).flatten(2))


class Annotated(Base):
    """Attention by hand, whose mask has axes for the heads and the queries."""

    def __init__(self):
        super().__init__(heads=Heads())

    def forward(self, src, src_mask):
        return self.fc(self.heads(self.embedding(src), src_mask))


class AttentionPool(nn.Module):
    def __init__(self):
        super().__init__()
        self.score = nn.Linear(SIZE, 1)

    def forward(self, x, mask=None):
        scores = self.score(x).squeeze(-1)
        if mask is not None:
            scores = scores.masked_fill(~mask, -math.inf)
        return torch.bmm(F.softmax(scores, dim=1).unsqueeze(1), x).squeeze(1)


class Attentive(Base):
    def __init__(self, masks):
        super().__init__(gru=nn.GRU(SIZE, SIZE, batch_first=True), pool=AttentionPool())
        self.masks = masks

    def forward(self, ids):
        return self.fc(
            self.pool(self.gru(self.embedding(ids))[0], ids != 0 if self.masks else None)
        )


class Causal(Base):
    def __init__(self, counts=True, last="position"):
        super().__init__(wpe=nn.Embedding(32, SIZE), heads=Heads())
        self.counts, self.last = counts, last

    def forward(self, input_ids, attention_mask):
        rows, width = input_ids.shape
        places = (attention_mask.cumsum(1) - 1).clamp(min=0) if self.counts else torch.arange(width)
        mask = attention_mask[:, None, None, :] * torch.ones(width, width).tril()
        x = self.heads(self.embedding(input_ids) + self.wpe(places), mask)
        if self.last == "position":
            return self.fc(x[:, -1])
        return self.fc(x[torch.arange(rows), attention_mask.sum(1) - 1])


class Crf(Base):
    """Returns each row's best path, as a list."""

    def __init__(self, masks):
        super().__init__()
        self.transitions, self.masks = nn.Parameter(torch.rand(CLASSES, CLASSES)), masks

    def forward(self, ids, mask):
        paths = []
        for emissions, real in zip(self.fc(self.embedding(ids)), mask, strict=True):
            score, history = emissions[0], []
            for emission in emissions[1 : int(real.sum()) if self.masks else None]:
                score, best = (score[:, None] + self.transitions + emission).max(0)
                history.append(best)
            path = [int(score.argmax())]
            for best in reversed(history):
                path.insert(0, int(best[path[0]]))
            paths.append(path)
        return paths


class Sensor(nn.Module):
    def __init__(self, packs):
        super().__init__()
        self.gru, self.fc = nn.GRU(4, SIZE, batch_first=True), nn.Linear(SIZE, 1)
        self.packs = packs

    def forward(self, x, lengths):
        if self.packs:
            x = pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
        return self.fc(self.gru(x)[1][-1]).squeeze(-1)


class Spectrogram(nn.Module):
    """Its steps are the last axis."""

    def __init__(self, masks):
        super().__init__()
        self.conv, self.pool = nn.Conv1d(4, SIZE, 1), nn.AdaptiveAvgPool1d(1)
        self.fc, self.masks = nn.Linear(SIZE, CLASSES), masks

    def forward(self, x, lengths):
        x = self.conv(x).relu()
        mask = torch.arange(x.shape[2]) < lengths[:, None]
        return self.fc(masked_mean(x.mT, mask) if self.masks else self.pool(x).squeeze(2))


class Stepper(Base):
    def __init__(self, stops):
        super().__init__(cell=nn.GRUCell(SIZE, SIZE))
        self.stops = stops

    def forward(self, ids):
        x, h = self.embedding(ids), torch.zeros(len(ids), SIZE)
        for t in range(ids.size(1)):
            new = self.cell(x[:, t], h)
            h = torch.where(ids[:, t, None] != 0, new, h) if self.stops else new
        return self.fc(h)


class Pair(Base):
    def __init__(self, masks):
        super().__init__(2 * SIZE, padding_idx=None)
        self.masks = masks

    def forward(self, premise, hypothesis):
        first, second = self.embedding(premise), self.embedding(hypothesis)
        second = masked_mean(second, hypothesis != 0) if self.masks else second.mean(1)
        return self.fc(torch.cat([masked_mean(first, premise != 0), second], dim=1))


class Flat(Base):
    def __init__(self, padding_idx):
        super().__init__(WIDTH * SIZE, padding_idx)

    def forward(self, ids):
        return self.fc(self.embedding(ids).flatten(1))


class Stateful(Base):
    """Keeps its state between calls, for one size of batch."""

    def __init__(self):
        super().__init__(gru=nn.GRU(SIZE, SIZE, batch_first=True))
        self.hidden = torch.zeros(1, len(LENGTHS), SIZE)

    def forward(self, ids):
        output, self.hidden = self.gru(self.embedding(ids), self.hidden)
        return self.fc(output)


class AlwaysDrops(Base):
    def forward(self, ids):
        return self.fc(F.dropout(masked_mean(self.embedding(ids), ids != 0), 0.3))


IDS, FRONT = padded_ids(), padded_ids(front=True)
COUNTS = torch.tensor(LENGTHS)
BY_LENGTH = COUNTS.argsort(descending=True)
STEPS = (
    torch.randn(*IDS.shape, 4, generator=torch.Generator().manual_seed(0)) * (IDS != 0)[..., None]
)
SECOND = padded_ids((4, 2, 7, 7, 3, 5), width=7)


def encoded(ids):
    return {"input_ids": ids, "attention_mask": (ids != 0).long()}


@dataclass(frozen=True)
class Case:
    """A model, the arguments of its forward, and for a faulty one where and what the fault is."""

    make: Callable[[], nn.Module]
    x: object  # a tensor, a tuple of arguments or a dict of them
    where: str = ""
    fix: str = ""  # a part of the remedy
    code: str = "padding-reaches-output"

    def build(self, seed=0):
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            return self.make().eval()

    def call(self, model):
        if isinstance(self.x, dict):
            return model(**self.x)
        return model(*self.x) if isinstance(self.x, tuple) else model(self.x)


SORTED = (IDS[BY_LENGTH].T, COUNTS[BY_LENGTH])
SOUND = {
    "last real state": Case(partial(LastState, "real"), IDS),
    "packed, sorted, steps first": Case(SortedSentiment, SORTED),
    "sorts and unsorts": Case(partial(PackedGru, "mean"), (IDS, COUNTS)),
    "packed tagger": Case(partial(Tagger, True), IDS),
    "tied language model": Case(WordModel, IDS.T),
    "masked mean": Case(partial(Pooled, "masked mean", None), IDS),
    "masked max": Case(partial(Pooled, "masked max"), FRONT),
    "sum of zero rows": Case(partial(Pooled, "sum"), IDS),
    "bag": Case(partial(Bag, 0), IDS),
    "convolution over zeros": Case(partial(Convolution, 0), (IDS, IDS != 0)),
    "encoder": Case(partial(Encoder, "padding"), encoded(IDS)),
    "self-attention": Case(SelfAttention, (IDS, IDS == 0)),
    "attention by hand": Case(Annotated, (IDS, (IDS != 0)[:, None, None])),
    "attention pooling": Case(partial(Attentive, True), IDS),
    "causal, padded in front": Case(Causal, encoded(FRONT)),
    "causal, padded at the end": Case(partial(Causal, False, "count"), encoded(IDS)),
    "crf": Case(partial(Crf, True), (IDS, IDS != 0)),
    "packed sensor": Case(partial(Sensor, True), (STEPS, COUNTS)),
    "spectrogram": Case(partial(Spectrogram, True), (STEPS.mT, COUNTS)),
    "cell that stops": Case(partial(Stepper, True), IDS),
    "pair": Case(partial(Pair, True), (IDS, SECOND)),
    "fixed width": Case(partial(Flat, 0), IDS),
    "stateful": Case(Stateful, IDS),
}
MIXES = "batch-reaches-output"
FAULTY = {
    "last hidden state": Case(partial(LastState, "hidden"), IDS, "lstm", "pack_padded"),
    "last position": Case(partial(LastState, "position"), IDS, "lstm", "lengths - 1"),
    "mean of states": Case(partial(LastState, "mean"), IDS, "fc", "mask.sum"),
    "lengths unused": Case(partial(SortedSentiment, False), SORTED, "rnn", "pack_padded"),
    "last of unpacked": Case(partial(PackedGru, "last"), (IDS, COUNTS), "gru", "lengths - 1"),
    "never unsorted": Case(
        partial(PackedGru, "still sorted"), (IDS, COUNTS), "embedding", "order", MIXES
    ),
    "unpacked tagger": Case(partial(Tagger, False), IDS, "lstm", "pack_padded"),
    "mean": Case(partial(Pooled, "mean"), IDS, "fc", "mask.sum"),
    "max": Case(partial(Pooled, "max", None), IDS, "fc", "masked_fill"),
    "mean of the padding": Case(partial(Pooled, "inverted"), IDS, "fc", "inverted"),
    "bag without padding_idx": Case(partial(Bag, None), IDS, "bag", "padding_idx"),
    "padding row not zero": Case(
        partial(Convolution, None), (IDS, IDS != 0), "conv", "padding_idx"
    ),
    "text cnn": Case(TextCnn, IDS, "convs.0", "window"),
    "mask never passed on": Case(
        partial(Encoder, "nothing"),
        encoded(IDS),
        "encoder.layers.0.self_attn",
        "Pass `attention_mask` on",
    ),
    "inverted mask": Case(
        partial(Encoder, "words"), encoded(IDS), "encoder.layers.0.self_attn", "inverted"
    ),
    "sine positions in front": Case(
        partial(Encoder, "padding"), encoded(FRONT), "positions", "cumsum"
    ),
    "hidden by the fast path": Case(partial(EncoderSum, ""), (IDS, IDS == 0), "fc", "mask.sum"),
    "batch_first forgotten": Case(
        partial(SelfAttention, False), (IDS, IDS == 0), "attention", "batch_first", MIXES
    ),
    "unmasked attention pooling": Case(partial(Attentive, False), IDS, "pool", "softmax"),
    "shifted positions": Case(partial(Causal, False), encoded(FRONT), "wpe", "cumsum"),
    "last token at the end": Case(Causal, encoded(IDS), "fc", "lengths - 1"),
    "last token by count in front": Case(
        partial(Causal, True, "count"), encoded(FRONT), "fc", "[:, -1]"
    ),
    "crf without its mask": Case(partial(Crf, False), (IDS, IDS != 0), "Crf", "mask"),
    "unpacked sensor": Case(partial(Sensor, False), (STEPS, COUNTS), "gru", "pack_padded"),
    "pooled spectrogram": Case(partial(Spectrogram, False), (STEPS.mT, COUNTS), "pool", "mask.sum"),
    "cell that reads on": Case(partial(Stepper, False), IDS, "cell", "torch.where"),
    "second of a pair": Case(partial(Pair, False), (IDS, SECOND), "fc", "mask.sum"),
    "dropout left on": Case(AlwaysDrops, IDS, "fc", "training=self.training", "dropout-on"),
}
