from pathlib import Path


def process_status(pid):
    """The fields of /proc/PID/status; empty once the process has been reaped."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return {}
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def is_running(pid):
    return not process_status(pid).get("State", "Z").startswith("Z")


def children(parent):
    """Zombies too."""
    pids = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    return [pid for pid in pids if process_status(pid).get("PPid") == str(parent)]
