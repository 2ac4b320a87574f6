"""Every experiment, in the order in which ``all`` runs them."""

from verify.solvers.threads import one_thread
from verify.studies.experiments import (
    angles,
    cone_angles,
    convergence,
    cuts,
    failure_rates,
    feature_fits,
    laws,
    majority,
    networks,
    sample_needs,
    shrinkage,
)
from verify.studies.experiments.datasets import Dataset
from verify.studies.experiments.study import Experiment, Study

EXPERIMENTS = {
    experiment.name: experiment
    for experiment in (
        laws.EXPERIMENT,
        cuts.EXPERIMENT,
        shrinkage.IN_THE_PLANE,
        shrinkage.IN_SPACE,
        angles.EXPERIMENT,
        failure_rates.EXPERIMENT,
        networks.EXPERIMENT,
        feature_fits.EXPERIMENT,
        convergence.EXPERIMENT,
        majority.EXPERIMENT,
        cone_angles.EXPERIMENT,
        sample_needs.EXPERIMENT,
    )
}


def studied(
    experiment: Experiment, seed: int, runs: int | None, figures: str, data: Dataset | None
) -> Study:
    count = runs if runs and experiment.runs > 1 else experiment.runs
    study = Study(experiment.name, seed, count, figures)
    with one_thread():
        if data is not None and experiment.needs_data:
            study.notes += data.notes
            experiment.run(study, data)
        else:
            experiment.run(study)
    return study
