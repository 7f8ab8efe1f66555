// press ROUNDS SUBJECT...: times presses, and prints "SUBJECT-INDEX NANOSECONDS" for each.
//
// A SUBJECT is "DEVICE,FRAMES,ANSWER,FORWARDS". The first three are inherited descriptors: a uinput device, a file of
// input events with a frame for each press and each release, and where the subject answers. FORWARDS is 1 if it
// answers a release too. A time runs from just before the write until ANSWER is readable.
//
// Each round presses every subject, in a new order, and only then releases them. So the work of a release,
// which debounced does a `chatter` later, never falls inside another subject's time.
//
//     round    a..  c..  b..  releases.......  b..  a..  c..  releases.......
#include <err.h>
#include <linux/input.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_AFTER_ANSWER_MS = 15, QUIET_AFTER_RELEASES_MS = 50, PATIENCE_MS = 10000 };

struct subject {
    int index, device, frames, answer, forwards;
};

struct frame {
    struct input_event events[16];
    size_t count;
};

static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static struct frame next_frame(const struct subject *subject) {
    struct frame frame = {0};
    while (frame.count < sizeof frame.events / sizeof *frame.events) {
        struct input_event *event = &frame.events[frame.count++];
        if (read(subject->frames, event, sizeof *event) != sizeof *event) break;
        if (event->type == EV_SYN) return frame;
    }
    errx(1, "subject %d has no whole frame left", subject->index);
}

static void send_frame(const struct subject *subject, const struct frame *frame) {
    ssize_t size = frame->count * sizeof *frame->events;
    if (write(subject->device, frame->events, size) != size) err(1, "write to device %d", subject->index);
}

static bool answers_within(const struct subject *subject, int milliseconds) {
    struct pollfd answer = {.fd = subject->answer, .events = POLLIN};
    return poll(&answer, 1, milliseconds) == 1;
}

// Returns the time at which the answer came.
static long long take_answer(const struct subject *subject) {
    if (!answers_within(subject, PATIENCE_MS)) errx(1, "subject %d did not answer", subject->index);
    long long time = now();
    char answer[4096];
    if (read(subject->answer, answer, sizeof answer) <= 0) errx(1, "subject %d hung up", subject->index);
    return time;
}

static void time_press(const struct subject *subject) {
    if (answers_within(subject, 0)) errx(1, "subject %d answered before its press", subject->index);
    struct frame frame = next_frame(subject);
    long long start = now();
    send_frame(subject, &frame);
    long long elapsed = take_answer(subject) - start;
    printf("%d %lld\n", subject->index, elapsed);
    // Processes that were slow to start are slow to exit.
    long long quiet = QUIET_AFTER_ANSWER_MS * 1000, half = elapsed / 2 / 1000;
    usleep(half > quiet ? half : quiet);
}

static void release_all(const struct subject *subjects, int count) {
    for (int i = 0; i < count; i++) {
        struct frame frame = next_frame(&subjects[i]);
        send_frame(&subjects[i], &frame);
    }
    usleep(QUIET_AFTER_RELEASES_MS * 1000);
    for (int i = 0; i < count; i++) {
        if (subjects[i].forwards) take_answer(&subjects[i]);
    }
}

// A mere rotation would leave each subject behind the same neighbour.
static void shuffle(struct subject *subjects, int count) {
    for (int i = count - 1; i > 0; i--) {
        int other = rand() % (i + 1);
        struct subject moved = subjects[i];
        subjects[i] = subjects[other];
        subjects[other] = moved;
    }
}

int main(int argc, char **argv) {
    if (argc < 3) errx(2, "usage: press ROUNDS DEVICE,FRAMES,ANSWER,FORWARDS...");
    int rounds = atoi(argv[1]), count = argc - 2;
    struct subject subjects[count];
    for (int i = 0; i < count; i++) {
        struct subject *subject = &subjects[i];
        subject->index = i;
        const char *text = argv[i + 2];
        int n = sscanf(text, "%d,%d,%d,%d", &subject->device, &subject->frames, &subject->answer, &subject->forwards);
        if (n != 4) {
            errx(2, "%s is not DEVICE,FRAMES,ANSWER,FORWARDS", text);
        }
    }
    // Large enough that nothing is written, and so no reader wakes, until the end.
    static char output[1 << 20];
    setvbuf(stdout, output, _IOFBF, sizeof output);
    for (int round = 0; round < rounds; round++) {
        shuffle(subjects, count);
        for (int i = 0; i < count; i++) time_press(&subjects[i]);
        release_all(subjects, count);
    }
}
