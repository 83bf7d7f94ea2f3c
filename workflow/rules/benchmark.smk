rule measure_cost:
    input:
        model=build.path("model.h5"),
    output:
        output=build.path("validation/cost.json"),
    log:
        build.log("measure_cost"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("measure_cost"),
    params:
        **build.step("measure_cost"),
    shell:
        RUN_STEP


rule benchmark:
    input:
        model=build.path("model.h5"),
        # Other sources may lack the modes for a ringdown model, or need another download for one.
        ringdown=build.path("ringdown.h5") if settings.source == "demo" else [],
    output:
        output=build.path("benchmark/speed.json"),
        output_tables=build.path("benchmark/speed.md"),
    log:
        build.log("benchmark"),
    conda:
        build.environment
    threads: 2
    resources:
        **build.resources("benchmark"),
    params:
        **build.step("benchmark"),
    shell:
        RUN_STEP + "; cat {output.output_tables:q}"
