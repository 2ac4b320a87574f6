"""The cutting-plane learner in the shape of a scikit-learn classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from verify.analysis.evaluation import Evaluation, evaluation
from verify.analysis.prediction import label_of, second_leads
from verify.api.arguments import require_known
from verify.api.learner_input import classes_of, not_fitted, rows_of, sides_of, weights_of
from verify.api.learning import learned, learning_options, predict_samples, tie_option
from verify.api.public import public_methods
from verify.api.regions import Region
from verify.formats.array_samples import array_samples
from verify.formats.comparisons import Samples
from verify.formats.models import Model
from verify.kernel.regions.linear import inner
from verify.model.system import scaled
from verify.prove.regions.analysis import Analysis
from verify.prove.regions.rows import Rows

_UNLABELLED = object()


@public_methods
@dataclass(eq=False)
class CuttingPlaneLearner:
    """``learn`` and ``predict`` for arrays and data frames. The parameters are those of ``learn``.

    A row of X is the first side's features minus the second's, or it holds both: as an array of
    shape (rows, 2, features), or as a frame with NAME_1 and NAME_2. In y, 0 means the first won.
    So does the lesser of any other two labels.

    >>> learner = CuttingPlaneLearner().fit([[0, 1], [-1, 1]], [0, 1])
    >>> learner.predict([[1, 0], [-1, 2]]).tolist(), learner.forced([[1, 0], [-1, 2]]).tolist()
    ([0, 1], [True, False])
    """

    estimator: str = "mean"
    tolerate: bool = False
    time: float = 20
    seed: int = 0
    strict: bool = False
    tie_label: int = 0
    features: Sequence[str] | None = None  # Names an array's columns, or picks a frame's.

    def fit(self, X: object, y: object, sample_weight: object = None) -> Self:
        """Sets ``model_``, ``region_`` (of all rows) and ``coef_`` (the estimate).

        ``coef_`` is the preference vector, so its sign is the opposite of scikit-learn's. A row of
        weight 0 is left out. Other weights matter only with ``tolerate``, as the cost of dropping.
        """
        rows = rows_of(X, None)
        classes, sides = classes_of(y)
        samples = array_samples(rows, sides, self.features)
        weights = weights_of(sample_weight, len(sides))
        labels = [side if weight else None for side, weight in zip(sides, weights, strict=True)]
        region = Region(Analysis(Rows.of(replace(samples, labels=labels).system(self.strict))))
        settings = learning_options(self.estimator, self.time, self.seed)
        self.model_: Model = learned(region, "", settings, self.tolerate, weights)
        self.region_, self.coef_ = region, np.array(self.model_.estimate)
        self.classes_, self.n_features_in_ = classes, len(self.coef_)
        return self

    def _samples(self, data: object, labels: object = _UNLABELLED) -> Samples:
        if not hasattr(self, "model_"):
            raise not_fitted()
        sides = None if labels is _UNLABELLED else sides_of(labels, self.classes_)
        return array_samples(rows_of(data, self.n_features_in_), sides, self.model_.features)

    def _sides(self, samples: Samples) -> list[int]:
        direction, tie_label = scaled(self.model_.direction)[0], tie_option(self.tie_label)
        return [label_of(inner(x, direction), tie_label) for x, _ in samples.differences]

    def predict(self, X: object) -> Any:
        sides = self._sides(self._samples(X))
        return self.classes_[sides]

    def forced(self, X: object) -> Any:
        """For each row, whether every vector of the region gives the predicted label."""
        samples = self._samples(X)
        found = predict_samples(self.model_, samples, self.tie_label)
        return np.array([prediction.forced for prediction in found], dtype=bool)

    def decision_function(self, X: object) -> Any:
        """The second side's score minus the first's, so that a positive value means label 1."""
        rows = self._samples(X).differences
        return np.array(second_leads(rows, scaled(self.model_.direction)[0]))

    def evaluate(self, X: object, y: object) -> Evaluation:
        samples, tie_label = self._samples(X, y), tie_option(self.tie_label)
        return evaluation(
            scaled(self.model_.direction)[0], samples.differences, samples.labels, tie_label
        )

    def score(self, X: object, y: object, sample_weight: object = None) -> float:
        """The share of all rows, or of their weight, whose label is predicted."""
        samples = self._samples(X, y)
        weights = weights_of(sample_weight, len(samples.labels))
        rows = zip(weights, self._sides(samples), samples.labels, strict=True)
        return float(sum(weight for weight, side, label in rows if side == label) / sum(weights))

    def _repr_html_(self) -> str:
        from verify.present.notebook import learner_html

        model = getattr(self, "model_", None)
        return learner_html(
            f"A cutting-plane learner{', not fitted yet' * (model is None)}.", model
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        require_known(parameters, self.get_params())
        vars(self).update(parameters)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # Only scikit-learn calls this.

        return Tags(
            "classifier",
            TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=False),
        )
