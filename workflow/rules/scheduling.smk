# However many cores there are, the SXS servers get four requests at a time, unless --resources says otherwise.
if "downloads" not in workflow.global_resources:
    workflow.register_resource("downloads", 4)


onstart:
    # Snakemake 9.27's rate limiter leaves a timer running for each finished job, and each timer reconsiders all
    # waiting jobs once a second. No option turns it off, and only a cluster needs it.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None
