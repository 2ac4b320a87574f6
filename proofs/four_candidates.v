(* Written by axiomcert export. Compile it with coqc; it needs the library Interval.

   To know what is proved, read Parts 1 to 3 and the two theorems at the end.
   Coq checks Part 4, so nothing in it has to be read. *)

From Coq Require Import Reals QArith Qreals Bool String List Lra Psatz.
From Interval Require Import Tactic.
Import ListNotations.
Open Scope string_scope.
Open Scope list_scope.
Open Scope Q_scope.

(** * Part 1. Candidates and voters *)

Definition total (xs : list Q) : Q := fold_right Qplus 0 xs.
Definition less (x y : Q) : bool := negb (Qle_bool y x).
Definition once (b : bool) : Q := if b then 1 else 0.
Definition same : string -> string -> bool := String.eqb.

Definition candidates : list (string * list Q) :=
  [("a", [0; 0]); ("b", [0; 1]); ("c", [1; 3]); ("d", [4; 0])].

Definition point (c : string) : list Q :=
  flat_map snd (filter (fun entry => same (fst entry) c) candidates).

(* Only the members of one group are compared. *)
Definition groups : list (list string) := [map fst candidates].

(* [wins v a b] is how often the voter v prefers a to b. *)
Record voter := Voter { weight : Q; wins : string -> string -> Q }.

Definition by_direction (v : list Q) (a b : string) : Q :=
  let score c := total (map (fun '(x, y) => x * y) (combine v (point c))) in
  once (less (score b) (score a)).

Definition voters : list voter :=
  [Voter (2) (by_direction [-4; 1]); Voter (1) (by_direction [2; 1])].

(** * Part 2. The comparisons, and the pairs that the axiom demands *)

Definition pairs_of (group : list string) : list (string * string) :=
  filter (fun '(a, b) => negb (same a b)) (list_prod group group).
Definition pairs : list (string * string) := flat_map pairs_of groups.

Definition count (a b : string) : Q := total (map (fun v => weight v * wins v a b) voters).
Definition comparisons := filter (fun '(a, b) => less 0 (count a b)) pairs.

(* The weight of a comparison in the loss. *)
Definition w (a b : string) : Q := count a b.

Definition unanimous (a b : string) : bool :=
  forallb (fun v => less 0 (wins v a b) && negb (less 0 (wins v b a))) voters.
Definition demands := filter (fun '(a, b) => unanimous a b) pairs.

(** * Part 3. Rewards, their loss, and the axiom *)

Definition features (c : string) : list Q :=
  match point c with
  | [x1; x2] => [x1; x2]
  | _ => []
  end.

Open Scope R_scope.

Definition sum (xs : list R) : R := fold_right Rplus 0 xs.
Definition square (theta : list R) : R := sum (map (fun t => t * t) theta).

Fixpoint dot (v : list Q) (theta : list R) : R :=
  match v, theta with
  | x :: v, t :: theta => Q2R x * t + dot v theta
  | _, _ => 0
  end.

Definition reward (theta : list R) (c : string) : R := dot (features c) theta.

Definition l (x : R) : R := ln (1 + exp x).
Definition ridge : Q := 0.

Definition loss (theta : list R) : R :=
  sum (map (fun '(a, b) => Q2R (w a b) * l (reward theta b - reward theta a)) comparisons)
  + Q2R ridge / 2 * square theta.

Definition allowed (theta : list R) : Prop := length theta = 2%nat.

Definition optimal (theta : list R) : Prop :=
  allowed theta /\ forall other, allowed other -> loss theta <= loss other.

(* Ties are allowed here, which makes the theorems stronger. *)
Definition PO (theta : list R) : Prop :=
  forall a b, In (a, b) demands -> reward theta a >= reward theta b.

(** * Part 4. The proof *)

(* A good reward, a slope for each comparison, a force for some demands, and a multiplier for the
   norm bound. The loss lies above a line of each slope, and the slopes and the forces cancel. *)

Definition best : list Q := [-2139/10000; -59/5000]%Q.
Definition slopes : list (string * string * Q) :=
  [("a", "c", 559/1250);
   ("a", "d", 3/10);
   ("b", "a", 1/2);
   ("b", "c", 1789/4000);
   ("b", "d", 3/10);
   ("c", "a", 691/1250);
   ("c", "b", 691/1250);
   ("c", "d", 3463/10000);
   ("d", "a", 7/10);
   ("d", "b", 7/10);
   ("d", "c", 6537/10000)]%Q.
Definition forces : list (string * string * Q) :=
  [("b", "a", 383/2000)]%Q.
Definition multiplier : Q := 0 # 1.
Definition room : Q := 0 # 1.

Definition h (s : R) : R := - s * ln s - (1 - s) * ln (1 - s).
Definition is_slope (s : Q) : bool := less 0 s && less s 1.
Definition above (x : R) : R := l x.

Lemma less_right x y : less x y = true -> Q2R x < Q2R y.
Proof.
  unfold less. intros H. apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff.
  now destruct (Qle_bool y x).
Qed.

Lemma line_below s x : is_slope s = true -> Q2R s * x + h (Q2R s) <= l x.
Proof.
  unfold is_slope, h, l. intros H.
  apply andb_true_iff in H as [s0%less_right s1%less_right].
  replace (Q2R 0) with 0 in s0 by (unfold Q2R; simpl; lra).
  replace (Q2R 1) with 1 in s1 by (unfold Q2R; simpl; lra).
  set (p := Q2R s) in *. pose proof (exp_pos x). set (z := 1 + exp x).
  assert (0 < z) by (unfold z; lra).
  pose proof (exp_ineq1_le (x + - ln p + - ln z)) as A.
  pose proof (exp_ineq1_le (- ln (1 - p) + - ln z)) as B.
  rewrite !exp_plus, !exp_Ropp, !exp_ln in A by lra.
  rewrite !exp_plus, !exp_Ropp, !exp_ln in B by lra.
  assert (p * (exp x * / p * / z) + (1 - p) * (/ (1 - p) * / z) = 1) by (unfold z; field; lra).
  apply (Rmult_le_compat_l p) in A; [|lra]. apply (Rmult_le_compat_l (1 - p)) in B; nra.
Qed.

Lemma l_above x : l x <= above x.
Proof. unfold above. lra. Qed.

Definition lookup (table : list (string * string * Q)) (a b : string) : Q :=
  match find (fun '(c, d, _) => if same a c then same b d else false) table with
  | Some (_, y) => y
  | None => 0%Q
  end.

Lemma Q2R_red x : Q2R (Qred x) = Q2R x.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Lemma Q2R_zero : Q2R 0 = 0.
Proof. unfold Q2R; simpl; lra. Qed.

Lemma not_negative x : Qle_bool 0 x = true -> 0 <= Q2R x.
Proof. intros H. rewrite <- Q2R_zero. now apply Qle_Rle, Qle_bool_iff. Qed.

Lemma is_zero x : Qeq_bool x 0 = true -> Q2R x = 0.
Proof. intros H. rewrite <- Q2R_zero. now apply Qeq_eqR, Qeq_bool_iff. Qed.

Opaque Qred features w.

Fixpoint exact_dot (u v : list Q) : Q :=
  match u, v with
  | x :: u, y :: v => Qred (x * y + exact_dot u v)
  | _, _ => 0%Q
  end.

Lemma exact_dot_right u : forall v, Q2R (exact_dot u v) = dot u (map Q2R v).
Proof.
  induction u as [|x u IH]; intros [|y v]; simpl; try apply Q2R_zero.
  now rewrite Q2R_red, Q2R_plus, Q2R_mult, IH.
Qed.

Lemma exact_square v : square (map Q2R v) = Q2R (exact_dot v v).
Proof.
  rewrite exact_dot_right. unfold square. induction v as [|x v IH]; simpl; [lra | now rewrite IH].
Qed.

(* y * u + v *)
Fixpoint add (y : Q) (u v : list Q) : list Q :=
  match u with
  | [] => v
  | x :: u => Qred (y * x + hd 0%Q v) :: add y u (tl v)
  end.

Lemma dot_add y u : forall v theta, dot (add y u v) theta = Q2R y * dot u theta + dot v theta.
Proof.
  induction u as [|x u IH]; intros [|z v] [|t theta]; simpl; try lra;
    rewrite Q2R_red, Q2R_plus, Q2R_mult, IH, ?Q2R_zero; simpl; lra.
Qed.

(* A combination of candidates, and the same combination of their features. *)
Definition vector (net : list (string * Q)) : list Q :=
  fold_right (fun '(c, y) => add y (features c)) [] net.

Fixpoint charge (c : string) (y : Q) (net : list (string * Q)) :=
  match net with
  | [] => [(c, y)]
  | (d, z) :: rest => if same c d then (d, Qred (y + z)) :: rest else (d, z) :: charge c y rest
  end.

Lemma dot_charge c y net theta :
  dot (vector (charge c y net)) theta = Q2R y * reward theta c + dot (vector net) theta.
Proof.
  unfold reward. induction net as [|[d z] rest IH]; simpl; [apply dot_add|].
  unfold same. destruct (String.eqb_spec c d) as [->|_]; simpl; rewrite !dot_add.
  - rewrite Q2R_red, Q2R_plus. lra.
  - rewrite IH. lra.
Qed.

Definition pull (force : string -> string -> Q) (start : list (string * Q)) :=
  fold_right (fun '(a, b) net => charge b (force a b) (charge a (- force a b) net)) start.

Definition weighted (f : R -> R) (terms : list (Q * Q)) : R :=
  sum (map (fun '(y, x) => Q2R y * f (Q2R x)) terms).

Definition heights := map (fun '(a, b) => (Qred (w a b), lookup slopes a b)).
Definition gaps := map (fun '(a, b) =>
  (Qred (w a b), Qred (exact_dot (features b) best - exact_dot (features a) best))).
Definition terms (theta : list R) :=
  map (fun '(a, b) => Q2R (w a b) * l (reward theta b - reward theta a)).
Definition fit := forallb (fun '(a, b) => Qle_bool 0 (w a b) && is_slope (lookup slopes a b)).

Lemma loss_terms theta : loss theta = sum (terms theta comparisons) + Q2R ridge / 2 * square theta.
Proof. unfold loss, terms. reflexivity. Qed.

Opaque slopes forces best lookup l h above.

Lemma demands_pull theta ps :
  forallb (fun '(a, b) => Qle_bool 0 (lookup forces a b)) ps = true ->
  (forall a b, In (a, b) ps -> reward theta a >= reward theta b) ->
  dot (vector (pull (lookup forces) [] ps)) theta <= 0.
Proof.
  induction ps as [|[a b] ps IH]; simpl; intros H met; [lra|].
  apply andb_true_iff in H as [y%not_negative H]. rewrite !dot_charge, Q2R_opp.
  specialize (IH H (fun a b I => met a b (or_intror I))).
  specialize (met a b (or_introl eq_refl)). nra.
Qed.

Lemma lines_below theta start ps : fit ps = true ->
  weighted h (heights ps) + dot (vector (pull (fun a b => w a b * lookup slopes a b)%Q start ps)) theta
  <= sum (terms theta ps) + dot (vector start) theta.
Proof.
  unfold weighted. induction ps as [|[a b] ps IH]; simpl; intros H; [lra|].
  apply andb_true_iff in H as [[y%not_negative s]%andb_true_iff H].
  rewrite !dot_charge, Q2R_opp, Q2R_mult, Q2R_red. specialize (IH H).
  pose proof (line_below _ (reward theta b - reward theta a) s). nra.
Qed.

Lemma best_above ps : fit ps = true -> sum (terms (map Q2R best) ps) <= weighted above (gaps ps).
Proof.
  unfold weighted. induction ps as [|[a b] ps IH]; simpl; intros H; [lra|].
  apply andb_true_iff in H as [[y%not_negative _]%andb_true_iff H]. specialize (IH H).
  rewrite !Q2R_red, Q2R_minus, !exact_dot_right. unfold reward at 1 2.
  pose proof (l_above (dot (features b) (map Q2R best) - dot (features a) (map Q2R best))). nra.
Qed.

Lemma square_not_negative theta : 0 <= square theta.
Proof. unfold square. induction theta; simpl; nra. Qed.

Lemma completed_square s v : 0 < s -> forall theta,
  0 <= 2 * s * dot v theta + s * s * square theta + square (map Q2R v).
Proof.
  intros positive. induction v as [|x v IH]; intros theta.
  - pose proof (square_not_negative theta). unfold square at 2. simpl. nra.
  - destruct theta as [|t theta].
    + pose proof (square_not_negative (map Q2R (x :: v))). unfold square at 1. simpl in *. lra.
    + specialize (IH theta). unfold square in *. simpl.
      pose proof (Rle_0_sqr (s * t + Q2R x)). unfold Rsqr in *. lra.
Qed.

Lemma cancelled v : forallb (fun x => Qeq_bool x 0) v = true -> forall theta, dot v theta = 0.
Proof.
  induction v as [|x v IH]; intros H [|t theta]; simpl in *; try lra.
  apply andb_true_iff in H as [zero%is_zero H]. rewrite zero, (IH H). lra.
Qed.

(* [cost] is enough to pay for what does not cancel. *)
Definition paid (v : list Q) (s cost : Q) : bool :=
  Qle_bool 0 s && Qle_bool 0 cost &&
  (forallb (fun x => Qeq_bool x 0) v || less 0 s && Qle_bool (exact_dot v v) ((s + s) * cost)).

Lemma residual_paid v s cost theta : paid v s cost = true ->
  - Q2R cost <= dot v theta + Q2R s / 2 * square theta.
Proof.
  intros [[s0%not_negative c0%not_negative]%andb_true_iff H]%andb_true_iff.
  apply orb_true_iff in H as [H|[positive H]%andb_true_iff].
  - rewrite (cancelled v H). pose proof (square_not_negative theta). nra.
  - apply Qle_bool_iff, Qle_Rle in H. rewrite Q2R_mult, Q2R_plus, <- exact_square in H.
    assert (P : 0 < Q2R s).
    { rewrite <- Q2R_zero. apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff.
      unfold less in positive. now destruct (Qle_bool s 0). }
    pose proof (completed_square _ v P theta). nra.
Qed.

Notation residual :=
  (vector (pull (fun a b => w a b * lookup slopes a b)%Q (pull (lookup forces) [] demands) comparisons)).
Definition cost : Q := 0 # 1.

Lemma checked_exactly :
  fit comparisons = true /\
  forallb (fun '(a, b) => Qle_bool 0 (lookup forces a b)) demands = true /\
  paid residual (ridge + multiplier) cost = true.
Proof. refine (conj _ (conj _ _)); vm_cast_no_check (eq_refl true). Qed.

Ltac work_out term :=
  let value := eval vm_compute in term in
  replace term with value by (vm_cast_no_check (eq_refl value)).

Lemma checked_in_intervals :
  weighted above (gaps comparisons) + Q2R ridge / 2 * Q2R (exact_dot best best) + 11/10000
  < weighted h (heights comparisons) - Q2R cost - Q2R multiplier / 2 * Q2R room.
Proof.
  work_out (gaps comparisons). work_out (heights comparisons). work_out (exact_dot best best).
  Transparent l h above.
  cbv [weighted sum map fold_right above l h Q2R Qnum Qden ridge cost multiplier room].
  interval with (i_prec 56).
Qed.

Lemma best_allowed : allowed (map Q2R best).
Proof. reflexivity. Qed.

Lemma within_bound theta :
  allowed theta -> Q2R multiplier * square theta <= Q2R multiplier * Q2R room.
Proof. intros _. rewrite (is_zero multiplier eq_refl). lra. Qed.

(** * The theorems *)

(* Every reward that keeps the axiom has more loss than one fixed reward, by more than the gap. *)
Theorem the_axiom_has_a_price : exists good, allowed good /\
  forall theta, allowed theta -> PO theta -> loss good + 11/10000 < loss theta.
Proof.
  exists (map Q2R best). split; [exact best_allowed|]. intros theta inside met.
  destruct checked_exactly as (fits & pushes & cancels).
  pose proof (demands_pull theta demands pushes met).
  pose proof (lines_below theta (pull (lookup forces) [] demands) comparisons fits).
  pose proof (best_above comparisons fits).
  pose proof (residual_paid _ _ _ theta cancels) as rest. rewrite Q2R_plus in rest.
  pose proof (within_bound theta inside). pose proof checked_in_intervals.
  rewrite !loss_terms, exact_square. lra.
Qed.

Theorem no_optimal_reward_keeps_the_axiom : forall theta, optimal theta -> ~ PO theta.
Proof.
  intros theta [inside least] met. destruct the_axiom_has_a_price as (good & fine & gap).
  specialize (gap theta inside met). specialize (least good fine). lra.
Qed.
