# Downloads stay on the submit node, since compute nodes often have no network, and do their own retries.
rule download_catalog:
    output:
        output=build.path("sxs/catalog.json"),
    log:
        build.log("download_catalog"),
    retries: 0
    localrule: True
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("download_catalog"),
    params:
        **build.download("download_catalog"),
        release=[settings.sxs.tag, settings.sxs.catalog_url, settings.stand_in],
    shell:
        RUN_STEP


rule select_runs:
    input:
        catalog=build.path("sxs/catalog.json"),
    output:
        output=build.path("sxs/selection.json"),
    log:
        build.log("select_runs"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("select_runs"),
    params:
        **build.step("select_runs"),
    shell:
        RUN_STEP


rule download_run:
    input:
        build.after_listing,
    output:
        output_strain=build.path("sxs/downloads/{run}.{resolution}.h5"),
        output_sidecar=build.path("sxs/downloads/{run}.{resolution}.json"),
    log:
        build.log("download_run/{run}.{resolution}"),
    priority: 1  # first, so that a missing network shows at once
    retries: 0
    localrule: True
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("download_run"),
        downloads=1,
    params:
        **build.download(
            "download_run", spec=build.spec_json, resolution=lambda wildcards: wildcards.resolution
        ),
        checksums=lambda wildcards: [
            build.spec(wildcards).resolutions[wildcards.resolution][kind]["md5"] for kind in ("h5", "json")
        ],
    shell:
        RUN_STEP


rule convert_run:
    input:
        strain=build.path("sxs/downloads/{run}.{resolution}.h5"),
        sidecar=build.path("sxs/downloads/{run}.{resolution}.json"),
    output:
        output=build.path("runs/sxs/{run}.{resolution}.h5"),
    log:
        build.log("convert_run/{run}.{resolution}"),
    conda:
        build.environment
    threads: 1
    resources:
        **build.resources("convert_run"),
    params:
        **build.step(
            "convert_run",
            spec=build.spec_json,
            resolution=lambda wildcards: wildcards.resolution,
            memory=settings.sxs.memory,
        ),
    shell:
        RUN_STEP
