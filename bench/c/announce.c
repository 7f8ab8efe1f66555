// announce FIFO: the command that subjects start. It writes one byte to say that it runs.
// Linked statically, so that loading it adds little to the time of starting it.
#include <err.h>
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 2) errx(2, "usage: announce FIFO");
    int fifo = open(argv[1], O_WRONLY);
    if (fifo < 0 || write(fifo, "!", 1) != 1) err(1, "write to %s", argv[1]);
}
