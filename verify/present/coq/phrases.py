"""The parts of a Coq proof that depend on the loss, the axiom, the rule and the kinds of voter."""

from typing import NamedTuple


class LossPhrases(NamedTuple):
    """``above`` is at least the loss, in terms that Interval knows."""

    loss: str
    height: str
    is_slope: str
    line_below: str  # From the bounds on s.
    above: str = "l x"
    l_above: str = "lra."


LOSSES = {
    "bradley-terry": LossPhrases(
        "ln (1 + exp x)",
        "- s * ln s - (1 - s) * ln (1 - s)",
        "less 0 s && less s 1",
        """apply andb_true_iff in H as [s0%less_right s1%less_right].
  replace (Q2R 0) with 0 in s0 by (unfold Q2R; simpl; lra).
  replace (Q2R 1) with 1 in s1 by (unfold Q2R; simpl; lra).
  set (p := Q2R s) in *. pose proof (exp_pos x). set (z := 1 + exp x).
  assert (0 < z) by (unfold z; lra).
  pose proof (exp_ineq1_le (x + - ln p + - ln z)) as A.
  pose proof (exp_ineq1_le (- ln (1 - p) + - ln z)) as B.
  rewrite !exp_plus, !exp_Ropp, !exp_ln in A by lra.
  rewrite !exp_plus, !exp_Ropp, !exp_ln in B by lra.
  assert (p * (exp x * / p * / z) + (1 - p) * (/ (1 - p) * / z) = 1) by (unfold z; field; lra).
  apply (Rmult_le_compat_l p) in A; [|lra]. apply (Rmult_le_compat_l (1 - p)) in B; nra.""",
    ),
    "exponential": LossPhrases(
        "exp x",
        "s - s * ln s",
        "less 0 s",
        """apply less_right in H. replace (Q2R 0) with 0 in H by (unfold Q2R; simpl; lra).
  set (p := Q2R s) in *. pose proof (exp_ineq1_le (x + - ln p)) as A.
  rewrite exp_plus, exp_Ropp, exp_ln in A by lra.
  assert (p * (exp x * / p) = exp x) by (field; lra).
  apply (Rmult_le_compat_l p) in A; nra.""",
    ),
    "squared": LossPhrases(
        "(1 + x) * (1 + x)",
        "s - s * s / 4",
        "true",
        "pose proof (Rle_0_sqr (1 + x - Q2R s / 2)). unfold Rsqr in *. lra.",
    ),
    "hinge": LossPhrases(
        "Rmax 0 (1 + x)",
        "s",
        "Qle_bool 0 s && Qle_bool s 1",
        """apply andb_true_iff in H as [s0%Qle_bool_iff%Qle_Rle s1%Qle_bool_iff%Qle_Rle].
  replace (Q2R 0) with 0 in s0 by (unfold Q2R; simpl; lra).
  replace (Q2R 1) with 1 in s1 by (unfold Q2R; simpl; lra).
  unfold Rmax. destruct Rle_dec; nra.""",
        "(1 + x + Rabs (1 + x)) / 2",
        "unfold l, Rmax, Rabs. destruct Rle_dec, Rcase_abs; lra.",
    ),
}

LINE = """\
Definition h (s : R) : R := {height}.
Definition is_slope (s : Q) : bool := {is_slope}.
Definition above (x : R) : R := {above}.

Lemma less_right x y : less x y = true -> Q2R x < Q2R y.
Proof.
  unfold less. intros H. apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff.
  now destruct (Qle_bool y x).
Qed.

Lemma line_below s x : is_slope s = true -> Q2R s * x + h (Q2R s) <= l x.
Proof.
  unfold is_slope, h, l. intros H.
  {line_below}
Qed.

Lemma l_above x : l x <= above x.
Proof. unfold above. {l_above} Qed."""

BALLOTS = {
    "direction": """\
Definition by_direction (v : list Q) (a b : string) : Q :=
  let score c := total (map (fun '(x, y) => x * y) (combine v (point c))) in
  once (less (score b) (score a)).""",
    "scores": """\
(* A ranking is given by scores that fall with the place. *)
Definition by_scores (scores : list (string * Q)) (a b : string) : Q :=
  let score c := find (fun entry => same (fst entry) c) scores in
  match score a, score b with
  | Some (_, x), Some (_, y) => once (less y x)
  | _, _ => 0
  end.""",
    "comparisons": """\
Definition by_comparisons (listed : list (string * string * Q)) (a b : string) : Q :=
  total (map snd (filter (fun '(c, d, _) => same a c && same b d) listed)).""",
}

WEIGHTS = {
    "sum": """\
(* The weight of a comparison in the loss. *)
Definition w (a b : string) : Q := count a b.""",
    "mean": """\
(* The weight of a comparison in the loss, which is a mean. *)
Definition all_counts : Q := Qred (total (map (fun '(a, b) => count a b) comparisons)).
Definition w (a b : string) : Q := count a b / all_counts.""",
}

UNANIMOUS = """\
Definition unanimous (a b : string) : bool :=
  forallb (fun v => less 0 (wins v a b) && negb (less 0 (wins v b a))) voters.
Definition demands := filter (fun '(a, b) => unanimous a b) pairs."""

MAJORITY = """\
Definition majority (a b : string) : bool :=
  less (total (map weight voters))
       (2 * total (map (fun v => weight v * once (less 0 (wins v a b))) voters)).
Definition totally_ordered (group : list string) : bool :=
  forallb (fun '(a, b) =>
    xorb (majority a b) (majority b a) &&
    forallb (fun c => implb (majority a b && majority b c) (majority a c)) group) (pairs_of group).
Definition demands :=
  filter (fun '(a, b) => majority a b) (flat_map pairs_of (filter totally_ordered groups))."""

LISTED = """\
(* Coq takes this list as it is. It does not check that these are the demands of the axiom. *)
Definition demands : list (string * string) :=
  {pairs}."""

AXIOMS = {
    **dict.fromkeys(("po", "po-strict", "po-ranking"), ("PO", UNANIMOUS)),
    **dict.fromkeys(("pmc", "pmc-strict"), ("PMC", MAJORITY)),
}

POLYNOMIAL = """\
Definition features (c : string) : list Q :=
  match point c with
  | [{axes}] => {monomials}
  | _ => []
  end."""

TABLE = """\
(* Coq takes this table as it is. It does not check that these are the values of the basis. *)
Definition basis_values : list (string * list Q) :=
  {table}.
Definition features (c : string) : list Q :=
  match find (fun entry => same (fst entry) c) basis_values with
  | Some (_, row) => row
  | None => []
  end."""

FREE = """\
(* Each candidate has a reward of its own. *)
Definition features (c : string) : list Q :=
  map (fun entry => once (same (fst entry) c)) candidates."""

ALLOWED = "Definition allowed (theta : list R) : Prop := length theta = {width}%nat{bound}."

UNBOUNDED = """\
Lemma best_allowed : allowed (map Q2R best).
Proof. reflexivity. Qed.

Lemma within_bound theta :
  allowed theta -> Q2R multiplier * square theta <= Q2R multiplier * Q2R room.
Proof. intros _. rewrite (is_zero multiplier eq_refl). lra. Qed."""

BOUNDED = """\
Lemma best_allowed : allowed (map Q2R best).
Proof.
  split; [reflexivity|]. rewrite exact_square. work_out (exact_dot best best).
  cbv [Q2R Qnum Qden]. lra.
Qed.

Lemma within_bound theta :
  allowed theta -> Q2R multiplier * square theta <= Q2R multiplier * Q2R room.
Proof.
  intros [_ inside]. apply Rmult_le_compat_l; [now apply not_negative|].
  cbv [room Q2R Qnum Qden]. lra.
Qed."""
