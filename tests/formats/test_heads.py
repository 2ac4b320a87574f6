"""Trained models in tensor files, and scores for more ids than an instance has."""

import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from ml_dtypes import bfloat16
from safetensors.numpy import save_file

import verify

HEAD = np.array([[1, -0.3]], "f4")
MODEL = {"norm.weight": np.ones(2, "f4"), "score.weight": HEAD, "hidden": np.eye(2, dtype="f4")}


def margin(path):
    return verify.certify("four-candidates", coefficients=path).violations[0].margin


@pytest.mark.parametrize(
    ("kind", "value"), [(bfloat16, Fraction(-77, 256)), ("f2", Fraction(-1229, 4096))]
)
def test_short_floats_are_taken_at_their_exact_value(tmp_path, kind, value):
    save_file({"weight": HEAD.astype(kind), "bias": np.ones(1, kind)}, tmp_path / "h.safetensors")
    assert margin(tmp_path / "h.safetensors") == verify.Enclosure(value, value)


@pytest.mark.parametrize("name", ["m.safetensors", "m.npz"])
def test_a_tensor_of_a_larger_file_is_named_and_never_guessed(cli, name):
    save_file(MODEL, "m.safetensors")
    np.savez("m.npz", **MODEL)
    assert float(HEAD[0, 1]) in margin(f"{name}:score.weight")
    certify = "certify", "four-candidates", "--coefficients"
    assert cli(*certify, name).refused("FILE:NAME", "'score.weight', 'norm.weight'")
    assert cli(*certify, f"{name}:scor.weight").refused("did you mean 'score.weight'")
    assert cli(*certify, f"{name}:hidden").refused("shape (2, 2)")
    assert cli(*certify, f"{name}:score.weight", "-o", name).refused("also the input")


def test_the_last_layer_of_a_network_does_not_pass_for_a_head(cli):
    np.savez("m.npz", hidden=MODEL["hidden"], last=HEAD)
    assert cli("certify", "four-candidates", "--coefficients", "m.npz").refused("name one")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("h.pt", "save_file"),
        ("pytorch_model.bin", "save_file"),
        ("h.pkl", "numpy.save"),
        ("h.safetensors", "cannot be read as safetensors"),
        ("h.npz", "not a NumPy array"),
    ],
)
def test_a_pickle_is_not_loaded_under_any_name(cli, name, words):
    Path(name).write_bytes(pickle.dumps(HEAD))
    assert cli("certify", "four-candidates", "--coefficients", name).refused(name, words)


def test_a_weight_that_is_not_finite_is_refused(cli):
    save_file({"w": np.array([1, np.nan], bfloat16)}, "h.safetensors")
    assert cli("certify", "four-candidates", "--coefficients", "h.safetensors").refused("'x2'")


def test_scores_for_other_ids_are_left_out_with_a_note(cli):
    Path("r.csv").write_text("group,id,reward\ng,a,1\ng,b,2\ng,c,3\ng,d,4\nh,e,5\ni,e,6\n")
    run = cli("certify", "four-candidates", "--rewards", "r.csv", "--json")
    assert (run.json["verdict"], run.json["question"]["rewards"]) == ("holds", list("1234"))
    assert "left out: 'e'" in run.err
