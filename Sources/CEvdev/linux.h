// The Linux calls that Swift's Glibc module hides.
#pragma once

#include <linux/magic.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <spawn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

// glibc declares these only under _GNU_SOURCE, which its Swift module is built without.
int accept4(int fd, struct sockaddr *address, socklen_t *length, int flags);
int pipe2(int fds[2], int flags);
ssize_t pread64(int fd, void *buffer, size_t size, int64_t offset);
char *strptime(const char *text, const char *format, struct tm *parts);
int wcwidth(wchar_t character);
int pthread_setattr_default_np(const pthread_attr_t *attributes);
int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *actions, const char *path);
int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int first);

static inline void linux_set_thread_stack_size(size_t bytes) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return;
    if (pthread_attr_setstacksize(&attributes, bytes) == 0) pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

static inline bool linux_may_lock_any_memory(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_MEMLOCK, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

static inline void linux_lock_used_memory(void) { mlockall(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT); }

// Sets the length of the calling thread's turns on a CPU, and leaves its share as it is. Linux heeds it from 6.12.
static inline void linux_set_slice(uint64_t nanoseconds) {
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes;
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 || attributes.policy != SCHED_OTHER) return;
    // This is SCHED_FLAG_RESET_ON_FORK, without which Dispatch's new workers and their commands would inherit it.
    attributes.flags = 1;
    attributes.runtime = nanoseconds;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

static inline int linux_peer(int fd, uid_t *uid, pid_t *pid) {
    struct {
        pid_t pid;
        uid_t uid;
        gid_t gid;
    } peer;
    socklen_t length = sizeof peer;
    int result = getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &length);
    if (result != 0) return result;
    *uid = peer.uid;
    *pid = peer.pid;
    return result;
}
