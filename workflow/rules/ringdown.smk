rule tabulate_qnms:
    output:
        output=build.path("ringdown/qnms.h5"),
    log:
        build.log("tabulate_qnms"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("tabulate_qnms"),
    params:
        **build.step("tabulate_qnms", survey_overtones=str(settings.ringdown.survey_overtones)),
    shell:
        RUN_STEP


rule fit_remnant:
    input:
        table=build.path("runs.json"),
        qnms=build.path("ringdown/qnms.h5"),
    output:
        output=build.path("remnant.h5"),
        output_study=build.path("ringdown/remnant_study.h5"),
    log:
        build.log("fit_remnant"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("fit_remnant"),
    params:
        **build.step("fit_remnant"),
    shell:
        RUN_STEP


rule prepare_ringdowns:
    input:
        runs=build.run_files("train"),
        qnms=build.path("ringdown/qnms.h5"),
    output:
        output=build.path("ringdown/runs.h5"),
    log:
        build.log("prepare_ringdowns"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("prepare_ringdowns"),
    params:
        **build.step("prepare_ringdowns"),
    shell:
        RUN_STEP


rule fit_ringdown:
    input:
        ringdowns=build.path("ringdown/runs.h5"),
        remnant=build.path("ringdown/remnant_study.h5"),
        qnms=build.path("ringdown/qnms.h5"),
    output:
        output=build.path("ringdown.h5"),
        output_study=build.path("ringdown/amplitude_study.h5"),
    log:
        build.log("fit_ringdown"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("fit_ringdown"),
    params:
        **build.step("fit_ringdown"),
    shell:
        RUN_STEP


rule survey_ringdowns:
    input:
        ringdowns=build.path("ringdown/runs.h5"),
        qnms=build.path("ringdown/qnms.h5"),
    output:
        output=build.path("ringdown/survey.h5"),
    log:
        build.log("survey_ringdowns"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("survey_ringdowns"),
    params:
        **build.step("survey_ringdowns"),
    shell:
        RUN_STEP


rule validate_ringdown:
    input:
        ringdowns=build.path("ringdown/runs.h5"),
        remnant=build.path("ringdown/remnant_study.h5"),
        amplitudes=build.path("ringdown/amplitude_study.h5"),
        survey=build.path("ringdown/survey.h5"),
        qnms=build.path("ringdown/qnms.h5"),
        model=build.path("ringdown.h5"),
        coarse_runs=build.run_files("train", resolution="coarse"),
        test_runs=build.run_files("test"),
    output:
        output=build.path("validation/ringdown.json"),
    log:
        build.log("validate_ringdown"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("validate_ringdown"),
    params:
        **build.step("validate_ringdown"),
    shell:
        RUN_STEP


rule draw_ringdown:
    input:
        ringdowns=build.path("ringdown/runs.h5"),
        remnant=build.path("ringdown/remnant_study.h5"),
        amplitudes=build.path("ringdown/amplitude_study.h5"),
        survey=build.path("ringdown/survey.h5"),
        qnms=build.path("ringdown/qnms.h5"),
        summary=build.path("validation/ringdown.json"),
    output:
        output=report(
            directory(build.path("figures/ringdown")),
            patterns=["{name}.png"],
            category="Ringdown model",
            labels={"figure": "{name}"},
        ),
    log:
        build.log("draw_ringdown"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("draw_ringdown"),
    params:
        **build.step("draw_ringdown"),
    shell:
        RUN_STEP
