rule compute_inspiral:
    input:
        build.after_listing,
    output:
        output=build.path("inspirals/{run}.h5"),
    log:
        build.log("compute_inspiral/{run}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("compute_inspiral"),
    params:
        **build.step(
            "compute_inspiral",
            q=lambda wildcards: build.spec(wildcards).q,
            chi1z=lambda wildcards: build.spec(wildcards).chi1z,
            chi2z=lambda wildcards: build.spec(wildcards).chi2z,
        ),
    shell:
        # LAL frees and reallocates arrays of millions of samples. Keeping that memory saves a fifth of the time.
        f"MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4000000000 {RUN_STEP}"


rule hybridize:
    input:
        run=lambda wildcards: build.run_file(build.spec(wildcards)),
        inspiral=build.path("inspirals/{run}.h5"),
    output:
        output=build.path("hybrids/{run}.h5"),
        output_checks=build.path("checks/{run}.json"),
    log:
        build.log("hybridize/{run}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("hybridize"),
    params:
        **build.step("hybridize"),
    shell:
        RUN_STEP


rule list_checks:
    input:
        reports=build.per_run("checks/{run}.json", "train"),
    output:
        output=build.path("checks.html"),
    log:
        build.log("list_checks"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("list_checks"),
    params:
        **build.step("list_checks"),
    shell:
        RUN_STEP
