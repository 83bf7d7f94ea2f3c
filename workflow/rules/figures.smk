rule illustrate_hybrid:
    input:
        **scoring.illustration_inputs(),
    output:
        output=build.path("validation/illustration.h5"),
    log:
        build.log("illustrate_hybrid"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("illustrate_hybrid"),
    params:
        **build.step("illustrate_hybrid"),
    shell:
        RUN_STEP


rule draw_figures:
    input:
        runs=build.path("runs.json"),
        greedy=[] if settings.source == "local" else build.path("greedy.h5"),
        illustration=build.path("validation/illustration.h5"),
        scores=scoring.scores,
        cost=build.path("validation/cost.json"),
    output:
        output=report(
            directory(build.path("figures/waveform")),
            patterns=["{name}.png"],
            category="Waveform model",
            labels={"figure": "{name}"},
        ),
    log:
        build.log("draw_figures"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("draw_figures"),
    params:
        **build.step("draw_figures"),
    shell:
        RUN_STEP


rule write_overview:
    input:
        model=build.path("model.h5"),
        runs=build.path("runs.json"),
        summary=build.path("validation/summary.json"),
        ringdown=build.path("validation/ringdown.json"),
        figures=build.path("figures/waveform"),
        ringdown_figures=build.path("figures/ringdown"),
    output:
        output=report(
            build.path("overview.html"),
            caption="../report/overview.rst",
            category="Overview",
            labels={"page": "Results"},
        ),
    log:
        build.log("write_overview"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("write_overview"),
    params:
        **build.step("write_overview"),
    shell:
        RUN_STEP
