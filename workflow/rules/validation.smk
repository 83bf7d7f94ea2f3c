rule tabulate_noise:
    input:
        curve=build.given(settings.validation.noise_curve) if settings.validation.noise_curve else [],
    output:
        output=build.path("validation/detector.h5"),
    log:
        build.log("tabulate_noise"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("tabulate_noise"),
    params:
        **build.step("tabulate_noise"),
    shell:
        RUN_STEP


rule fit_fold:
    input:
        training=build.path("training.h5"),
    output:
        output=build.path("folds/{fold}.h5"),
    log:
        build.log("fit_fold/{fold}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("fit_model"),
    params:
        **build.step("fit_model", fold=lambda wildcards: wildcards.fold, folds=settings.validation.folds),
    shell:
        RUN_STEP


rule score_fold:
    input:
        fit=build.path("folds/{fold}.h5"),
        training=build.path("training.h5"),
        hybrids=build.per_run("hybrids/{run}.h5", "train"),
        runs=build.run_files("train"),
        detector=build.path("validation/detector.h5"),
    output:
        output=build.path("validation/held_out/{fold}.h5"),
    log:
        build.log("score_fold/{fold}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("score_fold"),
    params:
        **build.step("score_fold"),
    shell:
        RUN_STEP


rule score_baselines:
    input:
        **scoring.baseline_inputs(),
        training=build.path("training.h5"),
        detector=build.path("validation/detector.h5"),
    output:
        output=build.path("validation/baselines/{batch}.h5"),
    log:
        build.log("score_baselines/{batch}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("score_baselines"),
    params:
        **build.step("score_baselines"),
    shell:
        RUN_STEP


rule score_unseen:
    input:
        **scoring.unseen_inputs(),
        model=build.path("model.h5"),
        detector=build.path("validation/detector.h5"),
    output:
        output=build.path("validation/unseen/{batch}.h5"),
    log:
        build.log("score_unseen/{batch}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("score_unseen"),
    params:
        **build.step("score_unseen"),
    shell:
        RUN_STEP


rule summarize_scores:
    input:
        scores=scoring.scores,
    output:
        output=build.path("validation/summary.json"),
    log:
        build.log("summarize_scores"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("summarize_scores"),
    params:
        **build.step("summarize_scores"),
    shell:
        RUN_STEP
