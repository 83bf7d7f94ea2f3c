"""Run a command beside a one-node Slurm or HTCondor: python tests/schedulers.py slurm|htcondor COMMAND...

The daemons get namespaces of their own, so loopback is their only network and they end with the command.
That needs Linux and root.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAMS = {"slurm": ("munged", "slurmctld", "slurmd"), "htcondor": ("condor_master", "condor_status")}
CORES, MEGABYTES = 2, 4000

_SLURM = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
MpiDefault=none
MailProg=/bin/true
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs={cores} RealMemory={megabytes}
PartitionName=test Nodes=localhost Default=YES
"""

_HTCONDOR = """
RELEASE_DIR = {release}
LIBEXEC = $(RELEASE_DIR)/libexec/condor
LOCAL_DIR = {folder}
LOG = {folder}
LOCK = {folder}
RUN = {folder}
SPOOL = {folder}/spool
EXECUTE = {folder}/execute
DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD STARTD
CONDOR_HOST = 127.0.0.1
NETWORK_INTERFACE = 127.0.0.1
BIND_ALL_INTERFACES = False
ENABLE_IPV6 = False
CONDOR_DEVELOPERS_COLLECTOR = NONE
# Nobody else can reach this network, and FS fails between some versions of client and daemon.
SEC_DEFAULT_AUTHENTICATION_METHODS = CLAIMTOBE
ALLOW_READ = *
ALLOW_WRITE = *
ALLOW_DAEMON = *
ALLOW_NEGOTIATOR = *
BASE_CGROUP =
RUNBENCHMARKS = False
NUM_CPUS = {cores}
MEMORY = {megabytes}
NEGOTIATOR_INTERVAL = 2
NEGOTIATOR_CYCLE_DELAY = 1
use FEATURE : PartitionableSlot
"""


def missing(scheduler):
    """What this machine lacks for starting the scheduler."""
    lacks = [name for name in (*PROGRAMS[scheduler], "unshare", "ip") if not shutil.which(name)]
    return lacks + ["root"] * (os.geteuid() != 0)


def start_slurm(folder):
    """Start the daemons, and return what must precede a command that submits to them."""
    (folder / "slurm.conf").write_text(_SLURM.format(folder=folder, cores=CORES, megabytes=MEGABYTES))
    # Only these processes see the mount. SLURM_CONF would not do: Snakemake's plug-in drops it inside jobs.
    subprocess.run(["mount", "--bind", folder, "/etc/slurm"], check=True)
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "log", "pid", "seed")]
    subprocess.run(["munged", "--force", f"--socket={folder}/munge.socket", *files], check=True)
    for daemon in ("slurmctld", "slurmd"):
        subprocess.run([daemon, "-L", folder / f"{daemon}.log"], check=True)
    _wait_for("idle", ["sinfo", "--noheader", "--format=%t"], folder)
    return []


def start_htcondor(folder):
    release = Path(shutil.which("condor_master")).parents[1]
    config = _HTCONDOR.format(folder=folder, release=release, cores=CORES, megabytes=MEGABYTES)
    (folder / "condor_config").write_text(config)
    os.environ["CONDOR_CONFIG"] = str(folder / "condor_config")
    for name in ("spool", "execute"):
        (folder / name).mkdir()
    # HTCondor takes no jobs from root, so the pool and the command run under another name.
    as_user = ["unshare", "--map-user=daemon", "--map-group=daemon"]
    subprocess.Popen([*as_user, "condor_master", "-f"])
    _wait_for("Unclaimed", [*as_user, "condor_status", "-af", "State"], folder)
    return as_user


def _wait_for(word, query, folder):
    deadline = time.monotonic() + 120
    while word not in subprocess.run(query, capture_output=True, text=True).stdout:
        if time.monotonic() > deadline:
            logs = [f"{log.name}:\n{log.read_text()[-1500:]}" for log in folder.glob("*[Ll]og")]
            sys.exit("\n".join(["the scheduler did not start", *logs]))
        time.sleep(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scheduler", choices=PROGRAMS)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if lacks := missing(options.scheduler):
        sys.exit(f"{options.scheduler} needs {', '.join(lacks)}")
    if os.getpid() != 1:
        namespaces = ["--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
        os.execvp("unshare", ["unshare", *namespaces, sys.executable, *sys.argv])
    subprocess.run(["hostname", "localhost"], check=True)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # The C library resolves no name for Slurm while 127.0.0.1 is the only address.
    subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        start = start_slurm if options.scheduler == "slurm" else start_htcondor
        sys.exit(subprocess.run([*start(Path(folder)), *options.command]).returncode)


if __name__ == "__main__":
    main()
