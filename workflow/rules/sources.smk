rule choose_points:
    output:
        output=build.path("greedy.h5"),
    log:
        build.log("choose_points"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("choose_points"),
    params:
        **build.step("choose_points"),
    shell:
        RUN_STEP


checkpoint list_runs:
    input:
        **build.listing_inputs(),
    output:
        output=build.path("runs.json"),
    log:
        build.log("list_runs"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("list_runs"),
    params:
        **build.step("list_runs"),
    shell:
        RUN_STEP


rule make_stand_in:
    input:
        build.after_listing,
    output:
        output=build.path("runs/stand_in/{run}.{resolution}.h5"),
    log:
        build.log("make_stand_in/{run}.{resolution}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("make_stand_in"),
    params:
        **build.step("make_stand_in", spec=build.spec_json, resolution=lambda wildcards: wildcards.resolution),
    shell:
        RUN_STEP


rule import_run:
    input:
        strain=lambda wildcards: build.given(build.spec(wildcards).resolutions[wildcards.resolution]["path"]),
    output:
        output=build.path("runs/local/{run}.{resolution}.h5"),
    log:
        build.log("import_run/{run}.{resolution}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("import_run"),
    params:
        **build.step(
            "import_run",
            spec=build.spec_json,
            resolution=lambda wildcards: wildcards.resolution,
            memory=settings.sxs.memory,
        ),
    shell:
        RUN_STEP
