"""The six laws of section 5.1, with draws from each."""

import numpy as np

from verify.studies.experiments.charts import panels, shared_legend
from verify.studies.experiments.distributions import LAWS, PAIRS_PER_RUN, Binomial
from verify.studies.experiments.study import SAMPLED, Experiment, Study


def _run(study: Study) -> None:
    count, rows = study.runs * PAIRS_PER_RUN, []
    title = f"The six laws of a coordinate, {count:,} draws each; N(a, b) has variance b"
    with study.figure("histograms", title, 10, 6) as figure:
        for axes, law in zip(panels(figure, len(LAWS), 3), LAWS, strict=True):
            random = study.random(law.name)
            for side, marginal, colour in ("c1", law.first, "C0"), ("c2", law.second, "C3"):
                values = marginal.draw(random, (count,))
                rows.append((law.name, side, str(marginal), values.mean(), values.var()))
                is_discrete = isinstance(marginal, Binomial)
                bins = (np.arange(5) - 0.5).tolist() if is_discrete else 40
                axes.hist(
                    values, bins, density=True, color=colour, alpha=0.3, label=f"{side} drawn"
                )
                style = ("o" if is_discrete else "") + ("-" if side == "c1" else "--")
                axes.plot(*marginal.curve(), style, color=colour, label=f"law of {side}")
            axes.set(title=str(law), xlabel="value of a coordinate", ylabel="density")
        shared_legend(figure)
    study.table("moments", "law side distribution mean variance", rows, summary=True)
    study.notes.append(SAMPLED)


EXPERIMENT = Experiment("laws", "The six laws of the features (section 5.1)", _run)
