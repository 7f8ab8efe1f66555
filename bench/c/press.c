// press ROUNDS SUBJECT...: times presses, and prints "SUBJECT-INDEX NANOSECONDS" for each.
//
// A SUBJECT is "DEVICE,KEY,ANSWER,FORWARDS": an inherited uinput descriptor, the key to press, the descriptor on which
// the subject answers, and 1 if it answers a release too. A time runs from just before the write until ANSWER is
// readable.
//
// Each round presses every subject's key, in a new order, and only then releases them. So the work of a release,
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
    int index, device, key, answer, forwards;
};

static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void send_key(const struct subject *subject, int value) {
    struct input_event frame[] = {
        {.type = EV_KEY, .code = subject->key, .value = value},
        {.type = EV_SYN, .code = SYN_REPORT},
    };
    if (write(subject->device, frame, sizeof frame) != sizeof frame) err(1, "write to device %d", subject->index);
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
    long long start = now();
    send_key(subject, 1);
    long long elapsed = take_answer(subject) - start;
    printf("%d %lld\n", subject->index, elapsed);
    // Processes that were slow to start are slow to exit.
    long long quiet = QUIET_AFTER_ANSWER_MS * 1000, half = elapsed / 2 / 1000;
    usleep(half > quiet ? half : quiet);
}

static void release_all(const struct subject *subjects, int count) {
    for (int i = 0; i < count; i++) send_key(&subjects[i], 0);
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
    if (argc < 3) errx(2, "usage: press ROUNDS DEVICE,KEY,ANSWER,FORWARDS...");
    int rounds = atoi(argv[1]), count = argc - 2;
    struct subject subjects[count];
    for (int i = 0; i < count; i++) {
        struct subject *subject = &subjects[i];
        subject->index = i;
        const char *text = argv[i + 2];
        if (sscanf(text, "%d,%d,%d,%d", &subject->device, &subject->key, &subject->answer, &subject->forwards) != 4) {
            errx(2, "%s is not DEVICE,KEY,ANSWER,FORWARDS", text);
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
