// libevdev, and the input ioctls and macros that Swift cannot import.
#pragma once

#include <libevdev/libevdev-uinput.h>
#include <libevdev/libevdev.h>
#include <linux/uinput.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <time.h>

// The macros name the right fields for either width of time_t.
static inline int64_t evdev_microseconds(const struct input_event *event) {
    return (int64_t)event->input_event_sec * 1000000 + (int64_t)event->input_event_usec;
}

static inline int evdev_use_monotonic_clock(int fd) {
    int clock = CLOCK_MONOTONIC;
    return ioctl(fd, EVIOCSCLOCKID, &clock);
}

// Has the kernel deliver only the codes of `type` whose bits are set.
static inline int evdev_set_mask(int fd, unsigned type, unsigned long codes) {
    struct input_mask mask = {.type = type, .codes_size = sizeof codes, .codes_ptr = (uintptr_t)&codes};
    return ioctl(fd, EVIOCSMASK, &mask);
}

static inline int uinput_set_phys(int fd, const char *phys) { return ioctl(fd, UI_SET_PHYS, phys); }

static inline int uinput_get_sysname(int fd, char *name, unsigned size) {
    return ioctl(fd, UI_GET_SYSNAME(size), name);
}

static inline int uinput_destroy(int fd) { return ioctl(fd, UI_DEV_DESTROY); }
