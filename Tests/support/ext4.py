"""A small ext4 disk, and its faults. For the guest only."""

import contextlib
import errno
import os
from pathlib import Path

from support.program import run


@contextlib.contextmanager
def ext4(image, place):
    run("mkfs.ext4", "-q", "-m", "0", "-b", "4096", image, "16M")
    run("modprobe", "-a", "loop", "ext4")
    run("mount", "--mkdir", "-o", "loop,errors=remount-ro", image, place)
    try:
        yield place
    finally:
        run("umount", "--lazy", place)


def fill(disk):
    # ext4 refuses a large write while it still has a few blocks.
    with (disk / "filler").open("ab", buffering=0) as filler:
        for size in 1 << 20, 4096:
            try:
                while True:
                    filler.write(bytes(size))
            except OSError as refusal:
                assert refusal.errno == errno.ENOSPC
            os.sync()


def fail(disk):
    """As after an error of an SD card. A plain remount is refused while the databases are open."""
    device = run("findmnt", "-no", "SOURCE", disk).stdout.strip()
    Path("/sys/fs/ext4", Path(device).name, "trigger_fs_error").write_text("test")
