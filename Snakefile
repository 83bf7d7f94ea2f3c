from snakemake.utils import min_version

min_version("9.27")

from hybsur.workflow.build import RUN_STEP, Build
from hybsur.workflow.scoring import Scoring


configfile: f"{workflow.basedir}/config/demo.yaml"


report: "workflow/report/workflow.rst"


build = Build(config, workflow.basedir, checkpoints)
settings = build.settings
scoring = Scoring(build)


wildcard_constraints:
    run=r"[A-Za-z0-9][A-Za-z0-9_.-]*",
    resolution="fine|coarse",
    fold=r"\d+",
    batch=r"\d+",


include: "workflow/rules/scheduling.smk"
include: "workflow/rules/sources.smk"
include: "workflow/rules/sxs.smk"
include: "workflow/rules/hybrids.smk"
include: "workflow/rules/surrogate.smk"
include: "workflow/rules/validation.smk"
include: "workflow/rules/ringdown.smk"
include: "workflow/rules/benchmark.smk"
include: "workflow/rules/figures.smk"


rule model:
    """The waveform model."""
    input:
        build.path("model.h5"),


rule ringdown:
    """The ringdown model."""
    input:
        build.path("ringdown.h5"),


rule remnant:
    """The remnant's mass and spin alone, which need no waveform."""
    input:
        build.path("remnant.h5"),


rule points:
    """A new greedy choice of training points."""
    input:
        build.path("greedy.h5"),


rule validate:
    """Cross-validation and the other studies of both models."""
    input:
        build.path("validation/summary.json"),
        build.path("validation/ringdown.json"),


rule figures:
    """Both papers' figures."""
    input:
        build.path("figures/waveform"),
        build.path("figures/ringdown"),


rule all:
    """Both models, their validation, the figures and the page of results."""
    default_target: True
    input:
        rules.model.input,
        rules.ringdown.input,
        rules.remnant.input,
        rules.validate.input,
        rules.figures.input,
        build.path("overview.html"),
