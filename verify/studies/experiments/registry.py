"""Every experiment, in the order in which ``all`` runs them."""

from verify.studies.experiments import (
    angles,
    convergence,
    coverage,
    cuts,
    failure_rates,
    features,
    laws,
    majority,
    shrinkage,
)

EXPERIMENTS = {
    experiment.name: experiment
    for experiment in (
        laws.EXPERIMENT,
        cuts.EXPERIMENT,
        shrinkage.IN_THE_PLANE,
        shrinkage.IN_SPACE,
        angles.EXPERIMENT,
        failure_rates.EXPERIMENT,
        features.EXPERIMENT,
        convergence.EXPERIMENT,
        majority.EXPERIMENT,
        coverage.EXPERIMENT,
    )
}
