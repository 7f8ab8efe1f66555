// For LD_PRELOAD under callgrind's --instr-atstart=no. Starts the counting when `replay` creates its --output file.
// Counting through the loading of 4,000 buttons would take a minute.
#include <fcntl.h>
#include <stdarg.h>
#include <valgrind/callgrind.h>

int open(const char *path, int flags, ...) {
    mode_t mode = 0;
    if (flags & O_CREAT) {
        va_list rest;
        va_start(rest, flags);
        mode = va_arg(rest, mode_t);
        va_end(rest);
        CALLGRIND_START_INSTRUMENTATION;
    }
    return openat(AT_FDCWD, path, flags, mode);
}
