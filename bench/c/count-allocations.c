// For LD_PRELOAD. Counts heap allocations in the file $ALLOCATION_COUNTER, where another process can read them without
// disturbing this one.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/input.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

struct counts {
    _Atomic uint64_t everywhere;
    // Presses that one thread read and then wrote, and what it allocated between the two.
    _Atomic uint64_t presses, before_forwarding;
};

static struct counts before_mapping, *counter = &before_mapping;
static __thread __attribute__((tls_model("initial-exec"))) struct {
    bool has_press;
    uint64_t allocations;
} this_thread;
static typeof(read) *next_read;
static typeof(write) *next_write;

__attribute__((constructor)) static void map_counter(void) {
    const char *path = getenv("ALLOCATION_COUNTER");
    if (!path) errx(2, "ALLOCATION_COUNTER is not set");
    int file = open(path, O_RDWR);
    if (file < 0) err(1, "open %s", path);
    void *shared = mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) err(1, "map %s", path);
    close(file);
    counter = shared;
}

static void *counted(void *block) {
    atomic_fetch_add(&counter->everywhere, 1);
    this_thread.allocations++;
    return block;
}

static bool holds_press(const struct input_event *events, ssize_t size) {
    if (size <= 0 || size % sizeof *events) return false;
    for (size_t i = 0; i < size / sizeof *events; i++) {
        if (events[i].type == EV_KEY && events[i].value == 1) return true;
    }
    return false;
}

ssize_t read(int descriptor, void *bytes, size_t capacity) {
    if (!next_read) next_read = dlsym(RTLD_NEXT, "read");
    ssize_t size = next_read(descriptor, bytes, capacity);
    if (holds_press(bytes, size)) {
        this_thread.has_press = true;
        this_thread.allocations = 0;
    }
    return size;
}

ssize_t write(int descriptor, const void *bytes, size_t size) {
    if (this_thread.has_press && holds_press(bytes, size)) {
        this_thread.has_press = false;
        atomic_fetch_add(&counter->before_forwarding, this_thread.allocations);
        atomic_fetch_add(&counter->presses, 1);
    }
    if (!next_write) next_write = dlsym(RTLD_NEXT, "write");
    return next_write(descriptor, bytes, size);
}

void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }
void *realloc(void *block, size_t size) { return counted(__libc_realloc(block, size)); }
void *memalign(size_t alignment, size_t size) { return counted(__libc_memalign(alignment, size)); }
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
    void *block = memalign(alignment, size);
    if (!block) return ENOMEM;
    *result = block;
    return 0;
}
