"""A disk whose syncs a test can count, hold up or fail, and whose reads it can fail."""

import contextlib
import subprocess

import pytest

from support.program import EMULATED

SOURCE = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
int fdatasync(int file) {
    static int count;
    const char *allowed = getenv("SYNCS_BEFORE_DEATH");
    if (allowed && count++ == atoi(allowed)) raise(SIGKILL);
    if (access(FOLDER "/refusing", F_OK) == 0) return errno = EIO, -1;
    int tally = open(FOLDER "/syncs", O_WRONLY | O_APPEND | O_CLOEXEC);
    if (tally >= 0 && write(tally, ".", 1)) close(tally);
    while (access(FOLDER "/stalled", F_OK) == 0) usleep(2000);
    if (access(FOLDER "/failing", F_OK) == 0) return errno = EIO, -1;
    return syscall(SYS_fdatasync, file);
}
int fsync(int file) { return fdatasync(file); }
ssize_t pread64(int file, void *to, size_t size, off64_t at) {
    if (access(FOLDER "/unreadable", F_OK) == 0) return errno = EIO, -1;
    return syscall(SYS_pread64, file, to, size, at);
}
"""


class Disk:
    def __init__(self, folder):
        if EMULATED:
            pytest.skip("a library of this machine cannot be preloaded into an emulated program")
        self._folder = folder
        library = folder / "disk.so"
        compiler = ["cc", "-shared", "-fPIC", f'-DFOLDER="{folder}"', "-o", library, "-x", "c", "-"]
        subprocess.run(compiler, input=SOURCE, text=True, check=True)
        # The address sanitizer would insist on being loaded first.
        self.env = {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}

    @contextlib.contextmanager
    def being(self, condition):
        (self._folder / condition).touch()
        try:
            yield
        finally:
            (self._folder / condition).unlink()
