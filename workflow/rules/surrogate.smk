rule collect_hybrids:
    input:
        hybrids=build.per_run("hybrids/{run}.h5", "train"),
        reports=build.per_run("checks/{run}.json", "train"),
        page=build.path("checks.html"),
    output:
        output=build.path("training.h5"),
    log:
        build.log("collect_hybrids"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("collect_hybrids"),
    params:
        **build.step("collect_hybrids"),
    shell:
        RUN_STEP


rule fit_model:
    input:
        training=build.path("training.h5"),
    output:
        output=build.path("fit.h5"),
    log:
        build.log("fit_model"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("fit_model"),
    params:
        **build.step("fit_model"),
    shell:
        RUN_STEP


rule calibrate:
    input:
        fit=build.path("fit.h5"),
        training=build.path("training.h5"),
    output:
        output=build.path("model.h5"),
    log:
        build.log("calibrate"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("calibrate"),
    params:
        **build.step("calibrate"),
    shell:
        RUN_STEP
