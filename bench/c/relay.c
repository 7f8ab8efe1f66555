// relay NODE: grabs an input device and copies its events to standard output, a uinput descriptor.
// No filter can do less, so this is the baseline.
#include <err.h>
#include <fcntl.h>
#include <linux/input.h>
#include <sys/ioctl.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 2) errx(2, "usage: relay NODE");
    int source = open(argv[1], O_RDONLY);
    if (source < 0 || ioctl(source, EVIOCGRAB, 1) < 0) err(1, "grab %s", argv[1]);
    for (;;) {
        struct input_event events[64];
        ssize_t size = read(source, events, sizeof events);
        if (size <= 0) err(1, "read %s", argv[1]);
        if (write(STDOUT_FILENO, events, size) != size) err(1, "write to the clone");
    }
}
