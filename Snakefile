from snakemake.utils import min_version

min_version("9.27")

from hybsur.workflow.build import RUN_STEP, Build
from hybsur.workflow.scoring import Scoring


configfile: f"{workflow.basedir}/config/demo.yaml"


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


rule model:
    input:
        build.path("model.h5"),


rule validate:
    input:
        build.path("validation/summary.json"),


rule points:
    input:
        build.path("greedy.h5"),


rule all:
    default_target: True
    input:
        rules.model.input,
        rules.validate.input,
