"""Counts of PyTorch modules, against PyTorch's own with no fused kernels, and against Keras's."""

import copy
import json
import subprocess
import sys

import pytest

from protocol_study.flops import count_flops
from protocol_study.parameters import count_parameters
from protocol_study.toolkit.errors import InputError

torch = pytest.importorskip("torch")
nn, F, rnn = torch.nn, torch.nn.functional, torch.nn.utils.rnn
pytestmark = [pytest.mark.torch, pytest.mark.filterwarnings("ignore")]
N = 13


class Net(nn.Module):
    """Named layers, and a function of the module and its input."""

    def __init__(self, run, **layers):
        super().__init__()
        self.run = run
        for name, layer in layers.items():
            setattr(self, name, layer)

    def forward(self, x):
        return self.run(self, x)


def unfused(module, *args, **kwargs):
    """Multiply-adds by PyTorch's counter, with every product in plain sight."""
    from torch.nn.attention import SDPBackend, sdpa_kernel
    from torch.utils.flop_counter import FlopCounterMode

    with (
        torch.backends.mkldnn.flags(enabled=False),
        sdpa_kernel(SDPBackend.MATH),
        FlopCounterMode(display=False) as counter,
    ):
        module.eval()(*args, **kwargs)
    return counter.get_total_flops() // 2


def listed(module):
    return sum(weight.numel() for weight in module.parameters())


def ones(*shape):
    return torch.ones(shape)


def encoder(**options):
    return nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16, **options), 2)


SEQUENCE, ROW, CHANNELS = (ones(N, 1, 8),), (ones(1, N, 8),), (ones(1, 8, N),)
LAYERS = {
    "linear": (lambda: nn.Linear(8, 3, bias=False), ROW),
    "rnn": (lambda: nn.RNN(8, 5, 2, nonlinearity="relu", bias=False), SEQUENCE),
    "gru": (lambda: nn.GRU(8, 5, 3, bidirectional=True, batch_first=True), ROW),
    "lstm": (lambda: nn.LSTM(8, 5, 2, bidirectional=True), SEQUENCE),
    "projected": (lambda: nn.LSTM(8, 6, 3, proj_size=4, bidirectional=True), SEQUENCE),
    "unbatched": (lambda: nn.LSTM(8, 5), (ones(N, 8),)),
    "packed": (lambda: nn.LSTM(8, 5), (rnn.pack_sequence([ones(N, 8), ones(2, 8)]),)),
    "lstm cell": (lambda: nn.LSTMCell(8, 5), (ones(1, 8),)),
    "gru cell": (lambda: nn.GRUCell(8, 5, bias=False), (ones(8),)),
    "rnn cell": (lambda: nn.RNNCell(8, 5), (ones(3, 8),)),
    "grouped": (lambda: nn.Conv1d(8, 6, 3, stride=2, dilation=2, groups=2), CHANNELS),
    "same": (lambda: nn.Conv1d(8, 6, 4, padding="same", padding_mode="circular"), CHANNELS),
    "transposed": (lambda: nn.ConvTranspose1d(8, 6, 3, stride=2, groups=2), CHANNELS),
    "2d": (lambda: nn.Conv2d(1, 4, (3, 8)), (ones(1, 1, N, 8),)),
    "attention": (lambda: nn.MultiheadAttention(8, 2, batch_first=True), ROW * 3),
    "cross": (
        lambda: nn.MultiheadAttention(8, 2, kdim=3, vdim=5, add_bias_kv=True),
        (ones(N, 1, 8), ones(4, 1, 3), ones(4, 1, 5)),
    ),
    "encoder": (lambda: encoder(), SEQUENCE),
    "fast path": (lambda: encoder(batch_first=True, activation="gelu"), ROW),
    "transformer": (lambda: nn.Transformer(8, 2, 1, 1, 16), (ones(N, 1, 8), ones(4, 1, 8))),
    "norms": (
        lambda: nn.Sequential(
            *(nn.BatchNorm1d(8), nn.InstanceNorm1d(8, affine=True), nn.GroupNorm(2, 8)),
            *(nn.LayerNorm(N, bias=False), nn.RMSNorm([8, N]), nn.MaxPool1d(2)),
            *(nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.ReLU(inplace=True), nn.LogSoftmax(1)),
        ),
        CHANNELS,
    ),
}


@pytest.mark.parametrize("name", LAYERS)
def test_a_standard_layer_has_a_formula_and_agrees_with_pytorch(name):
    make, example = LAYERS[name]
    module = make()
    parameters, flops = count_parameters(module), count_flops(module, example=example)
    assert parameters.total == parameters.trainable == listed(module)
    assert {layer.source for layer in parameters.layers} == {"formula"}
    assert (flops.multiply_adds, flops.uncounted) == (unfused(module, *example), [])


@pytest.mark.parametrize("group", ["SOUND", "FAULTY"])
def test_the_models_of_tutorials_agree_with_pytorch(group):
    import torch_architectures

    for name, case in getattr(torch_architectures, group).items():
        model, flops = case.build(), count_flops(case.build(), example=case.x)
        assert count_parameters(model).total == listed(model), name
        assert not count_parameters(model).unregistered, name
        expected = unfused(Net(lambda m, case: case.call(m.model), model=model), case)
        assert flops.multiply_adds == pytest.approx(expected, rel=0.01), name
        assert not flops.uncounted, (name, flops)


def test_products_that_pytorchs_counter_misses():
    both = nn.Bilinear(3, 4, 5)
    assert count_flops(both, example=(ones(1, 3), ones(1, 4))).multiply_adds == 5 * (3 * 4 + 4)
    assert count_parameters(both).layers[0].formula == "(3 × 4 + 1) × 5"
    scores = Net(lambda m, x: x[0] @ m.query, query=nn.Parameter(ones(8)))
    assert count_flops(scores, example=ROW).multiply_adds == N * 8


def test_fused_attention_costs_what_it_does_written_out():
    def written(m, x):
        return torch.einsum("bhqd,bhkd->bhqk", x / 2, x).softmax(-1) @ x

    fused = Net(lambda m, x: F.scaled_dot_product_attention(x, x, x, is_causal=True))
    counts = [count_flops(each, example=ones(1, 2, N, 4)) for each in (fused, Net(written))]
    assert counts[0].total == counts[1].total == 2 * N * (N * (2 * 8 + 5) + 4)


def test_the_fast_path_with_padding_is_counted_at_full_width():
    module, padding = encoder(batch_first=True).eval(), torch.arange(N)[None] > 3
    count = count_flops(module, example={"src": ROW[0], "src_key_padding_mask": padding})
    assert (count.multiply_adds, count.uncounted) == (unfused(module, *ROW), [])


def test_layers_cost_what_their_keras_twins_do():
    from protocol_study.toolkit.backend import keras

    layers, x = keras.layers, keras.Input((N, 8))
    twins = [
        (layers.LSTM(5)(x), nn.LSTM(8, 5)),
        (layers.Bidirectional(layers.GRU(5))(x), nn.GRU(8, 5, bidirectional=True)),
        (layers.SimpleRNN(5)(x), nn.RNN(8, 5)),
        (layers.Conv1D(4, 3, activation="relu")(x), nn.Sequential(nn.Conv1d(8, 4, 3), nn.ReLU())),
        (
            layers.MultiHeadAttention(2, 4)(x, x),
            Net(lambda m, x: m.a(x, x, x, need_weights=False), a=nn.MultiheadAttention(8, 2)),
        ),
    ]
    for output, module in twins:
        ours, theirs = count_flops(module, N), count_flops(keras.Model(x, output))
        for part in ("total", "multiply_adds", "activation_flops", "length"):
            assert getattr(ours, part) == getattr(theirs, part), module
    with pytest.raises(InputError, match="leave out example"):
        count_flops(keras.Model(x, twins[0][0]), example=ROW)


def looped(m, ids):
    state = None
    for step in m.words(ids):
        state = m.cell(step, state)
    return m.head(state[0])


def packing(m, ids):
    rows = rnn.pack_padded_sequence(m.words(ids), (ids > 1).sum(1), batch_first=True)
    return m.head(m.lstm(rows)[1][0][-1])


def by_hand(m, ids):
    x = m.words(ids).transpose(0, 1)
    return m.head((x @ x.mT).softmax(-1) @ x)


MODELS = {  # the function, and whether the sequence comes first
    "last state": (lambda m, ids: m.head(m.lstm(m.words(ids))[0][-1]), True),
    "turned inside": (lambda m, ids: m.head(m.lstm(m.words(ids.T))[0][-1]), False),
    "mean": (lambda m, ids: m.head(m.words(ids).mean(1)), False),
    "mean, sequence first": (lambda m, ids: m.head(m.words(ids).mean(0)), True),
    "cell in a loop": (looped, True),
    "packed by its ids": (packing, False),
    "encoder": (lambda m, ids: m.head(m.encoder(m.words(ids))), True),
    "attention by hand": (by_hand, True),
    "batch_first forgotten": (lambda m, ids: m.head(m.encoder(m.words(ids)).mean(1)), False),
    "tagger": (lambda m, ids: m.head(m.words(ids)), False),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_length_is_laid_along_the_axis_that_the_module_reads(name):
    run, first = MODELS[name]
    layers = {"lstm": nn.LSTM(8, 8), "cell": nn.LSTMCell(8, 8), "encoder": encoder()}
    module = Net(run, words=nn.Embedding(9, 8, padding_idx=1), head=nn.Linear(8, 3), **layers)
    count = count_flops(module, length=N)
    assert count.multiply_adds == unfused(module, torch.full((N, 1) if first else (1, N), 2))
    assert (count.length, count.shape, count.uncounted) == (N, (N, 1) if first else None, [])


def test_ordinary_signatures_need_only_a_length():
    class Packed(nn.LSTM):
        def forward(self, x, lengths, mask):
            return super().forward(rnn.pack_padded_sequence(x * mask[..., None], lengths, True))

    class Bag(nn.EmbeddingBag):
        def forward(self, text, offsets):
            return super().forward(text, offsets)

    class Stateful(nn.GRU):
        def forward(self, x, hidden):
            return super().forward(x, hidden)

    assert count_flops(Packed(8, 5), N).multiply_adds == N * 4 * 5 * (8 + 5)
    assert count_flops(Stateful(8, 5), N).multiply_adds == N * 3 * 5 * (8 + 5)
    assert count_flops(Bag(9, 8), N).total == N * 8


def test_a_length_beyond_the_positions_is_refused_and_not_taken_for_a_batch():
    module = Net(
        lambda m, ids: m.encoder(m.words(ids) + m.places(torch.arange(ids.shape[1]))),
        words=nn.Embedding(9, 8),
        places=nn.Embedding(10, 8),
        encoder=encoder(batch_first=True),
    )
    with pytest.raises(InputError, match=r"shape \(1, 13\).*Give a length that it accepts"):
        count_flops(module, N)


def test_an_example_of_several_rows_is_not_called_one_example():
    module = nn.Sequential(nn.Embedding(9, 8), nn.Linear(8, 3))
    one, four = (count_flops(module, example=torch.full((rows, N), 2)) for rows in (1, 4))
    assert one.to_dict() == count_flops(module, N).to_dict()
    assert (four.total, four.length) == (4 * one.total, None)
    assert "the whole of an input of shape (4, 13)" in four.headline()
    assert json.loads(json.dumps(four.to_dict()))["shape"] == [4, N]
    lstm = nn.LSTM(8, 5)  # which takes ROW for thirteen sequences of one step
    assert [count_flops(lstm, example=x).length for x in (SEQUENCE, ROW)] == [N, None]


def test_input_that_cannot_be_used_is_refused():
    for arguments, cause in [
        ({}, "length=100"),
        ({"length": 0}, "whole number"),
        ({"example": ones(1, 7)}, "cannot run on the example"),
        ({"example": ones(1, 8), "length": 5}, "Leave out length"),
    ]:
        with pytest.raises(InputError, match=cause):
            count_flops(nn.Linear(8, 3), **arguments)
    with pytest.raises(InputError, match="`key`.*example="):
        count_flops(nn.MultiheadAttention(8, 2), N)


def test_what_is_not_counted_is_named():
    module = nn.Sequential()
    module.spectrum = Net(lambda m, x: torch.fft.fft(x).real)
    module.outside = Net(lambda m, x: torch.from_numpy(x.numpy() @ x.numpy().T))
    module.sparse = Net(lambda m, x: torch.sparse.mm(x.to_sparse(), x))
    module.head = nn.Linear(N, 2)
    count = count_flops(module, example=ones(N, 8))
    assert count.uncounted == ["spectrum", "outside", "sparse"]
    assert count.multiply_adds == N * N * 2 and count.headline().startswith("At least")


def test_shared_and_tied_weights_count_once_and_are_paid_for_at_each_call():
    shared = nn.Linear(8, 8).requires_grad_(False)
    module = nn.Sequential(nn.Embedding(9, 8), shared, shared, nn.Linear(8, 9))
    module[3].weight = module[0].weight
    module.register_buffer("positions", ones(100))
    count = count_parameters(module)
    assert (count.total, count.trainable) == (listed(module), 9 * 8 + 9)
    assert [(layer.total, layer.shared) for layer in count.layers] == [(72, 0), (72, 0), (9, 72)]
    flops = count_flops(module, N)
    assert (flops.layers[1].calls, flops.layers[1].multiply_adds) == (2, 2 * N * 64)


def test_parametrised_and_pruned_layers():
    from torch.nn.utils import parametrizations, prune

    module = nn.Sequential(
        parametrizations.weight_norm(nn.Linear(8, 8)),
        parametrizations.spectral_norm(nn.Linear(8, 8)),
        prune.random_unstructured(nn.Linear(8, 8), "weight", 0.5),
    )
    before = copy.deepcopy(module.state_dict())
    count, flops = count_parameters(module), count_flops(module, N)
    assert [(each.name, each.total) for each in count.layers] == [("0", 80), ("1", 72), ("2", 72)]
    assert (flops.multiply_adds, flops.uncounted) == (3 * N * 64 + 64 + 8, [])  # and u · W v
    assert all(torch.equal(x, before[name]) for name, x in module.state_dict().items())


def test_lazy_layers_are_named_and_stay_lazy():
    module = nn.Sequential(nn.Embedding(9, 8), nn.LazyLinear(3))
    assert count_flops(module, N).multiply_adds == N * 8 * 3
    count = count_parameters(module)
    assert (count.total, count.unbuilt) == (72, ["1"])
    with pytest.raises(InputError, match="is not built"):
        count_parameters(module[1])


def test_layers_in_a_plain_list_are_named():
    module = Net(lambda m, x: m.more[0](m.first(x)), first=nn.Linear(8, 8), more=[nn.Linear(8, 2)])
    count = count_parameters(module)
    assert (count.total, count.to_dict()["unregistered"]) == (72, ["more"])
    assert "not counted or trained: more" in count.headline()
    assert count_flops(module, N).multiply_adds == N * 8 * (8 + 2)


def test_quantising_changes_neither_the_parameters_nor_the_multiply_adds():
    module = Net(
        lambda m, ids: m.head(m.cell(m.gru(m.lstm(m.words(ids))[0])[0][-1])[0]),
        words=nn.Embedding(9, 8),
        lstm=nn.LSTM(8, 4, 2, bidirectional=True),
        gru=nn.GRU(8, 8),
        cell=nn.LSTMCell(8, 8),
        head=nn.Linear(8, 3),
    )
    packed = torch.ao.quantization.quantize_dynamic(module)
    count, flops = count_parameters(packed), count_flops(packed, N)
    assert (count.total, count.trainable) == (listed(module), 72)
    assert flops.multiply_adds == count_flops(module, N).multiply_adds
    assert flops.uncounted == ["lstm", "gru", "cell", "head"]


def test_a_statically_quantised_convolution():
    tools = torch.ao.quantization
    module = nn.Sequential(tools.QuantStub(), nn.Conv1d(4, 6, 3, groups=2), tools.DeQuantStub())
    module.qconfig = tools.default_qconfig
    packed = tools.convert(tools.prepare(module.eval()))
    assert count_parameters(packed).total == listed(module)
    assert count_flops(packed, N).multiply_adds == unfused(module, ones(1, 4, N))


def test_a_mixture_pays_only_for_the_experts_that_are_chosen():
    import transformers

    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_key_value_heads": 32, "head_dim": 2}
    model = transformers.MixtralModel(
        transformers.MixtralConfig(vocab_size=9, num_hidden_layers=1, **sizes)
    )
    (experts,) = (each for each in count_flops(model, N).layers if each.name.endswith("experts"))
    assert experts.multiply_adds == N * model.config.num_experts_per_tok * 3 * 16 * 32


@pytest.mark.parametrize("form", ["script", "trace", "compile", "bfloat16", "meta", "inference"])
def test_the_form_of_a_module_changes_no_count(form):
    module = nn.Sequential(nn.Embedding(9, 8), nn.Linear(8, 8), nn.LSTM(8, 5, batch_first=True))
    expected = (count_parameters(module).total, count_flops(module, N).total)
    changed = {
        "script": lambda: torch.jit.script(module),
        "trace": lambda: torch.jit.trace(module, torch.full((1, N), 2)),
        "compile": lambda: torch.compile(module),
        "bfloat16": module.bfloat16,
        "meta": lambda: module.to("meta"),
        "inference": lambda: module,
    }[form]()
    with torch.inference_mode(form == "inference"):
        assert (count_parameters(changed).total, count_flops(changed, N).total) == expected


def test_the_module_and_the_example_come_back_untouched():
    module = nn.Sequential(nn.Embedding(9, 8, max_norm=0.1), nn.BatchNorm1d(N), nn.Dropout())
    module.append(Net(lambda m, x: x + torch.rand(1)))
    module[1].eval()
    before, state = copy.deepcopy(module.state_dict()), torch.get_rng_state()
    count_parameters(module), count_flops(module, N)
    with pytest.raises(InputError):
        count_flops(module, N + 1)
    assert all(torch.equal(x, before[name]) for name, x in module.state_dict().items())
    assert [layer.training for layer in module] == [True, False, True, True]
    assert not any(each._forward_hooks or each._forward_pre_hooks for each in module.modules())
    assert torch.equal(torch.get_rng_state(), state) and torch.is_grad_enabled()
    assert all(weight.grad is None for weight in module.parameters())
    count_flops(nn.ReLU(inplace=True), example=(x := -ones(3)))
    assert x.tolist() == [-1, -1, -1]


@pytest.mark.parametrize(
    "name, head",
    [
        ("distilbert/distilbert-base-uncased-finetuned-sst-2-english", "ForSequenceClassification"),
        ("dslim/bert-base-NER", "ForTokenClassification"),
        ("distilbert/distilgpt2", "ForCausalLM"),
        ("sentence-transformers/all-MiniLM-L6-v2", ""),
    ],
)
def test_a_published_architecture_agrees_with_its_eager_form(name, head):
    import transformers

    config = transformers.AutoConfig.from_pretrained(name)
    with torch.device("meta"):  # the counts need no weights
        model = getattr(transformers, f"AutoModel{head}").from_config(config)
    model.to_empty(device="cpu")
    for x in model.buffers():
        x.zero_()
    with torch.no_grad():
        for x in model.parameters():
            x.zero_()
    model.tie_weights()
    count, flops = count_parameters(model), count_flops(model, N)
    assert count.total == model.num_parameters()
    assert all(layer.source == "formula" or layer.shared for layer in count.layers)
    model.set_attn_implementation("eager")
    assert (flops.multiply_adds, flops.uncounted) == (unfused(model, torch.full((1, N), 5)), [])


def test_counting_a_module_does_not_import_tensorflow():
    script = (
        "import sys, torch\n"
        "from protocol_study import count_flops, count_parameters\n"
        "lstm = torch.nn.LSTM(2, 3)\n"
        "print(count_parameters(lstm).total, count_flops(lstm, 5).multiply_adds)\n"
        "print({'tensorflow', 'keras'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "84 300\nset()\n"


def test_a_required_causal_mask_needs_no_example():
    class Language(nn.Module):
        def __init__(self):
            super().__init__()
            self.words, self.layer = nn.Embedding(9, 8), nn.TransformerEncoderLayer(8, 2, 16)

        def forward(self, src, src_mask):
            return self.layer(self.words(src), src_mask)

    counted = count_flops(Language(), length=10)
    assert counted.shape == (10, 1)
    assert counted.multiply_adds == 10 * (4 * 8 * 8 + 2 * 8 * 16) + 2 * 10 * 10 * 8


def test_a_score_for_each_pair_shows_which_axis_is_the_sequence():
    class Arcs(nn.Embedding):
        def forward(self, ids):
            return torch.einsum("bte,bse->bts", x := super().forward(ids), x)

    assert count_flops(Arcs(9, 4), length=10).multiply_adds == 10 * 10 * 4
