#include "io/progress.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static const double quiet_seconds = 0.5; /* a short run shows no bar */
static const double redraw_seconds = 0.1;
enum { BAR_CELLS = 20, LINE_SIZE = 160 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool showing;
static uint64_t expected_bytes;
static double start_time, next_draw;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static const char *format_bytes(char text[16], double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit < 6; unit++) {
        bytes /= 1024;
    }
    snprintf(text, 16, "%.*f %s", unit > 0, bytes, units[unit]);
    return text;
}

/* A total of 0 is unknown. */
static void format_line(char line[LINE_SIZE], const struct progress_counts *counts, uint64_t total,
                        double seconds) {
    char done[16], rate[16], whole[16];
    double bytes = (double)counts->bytes;
    format_bytes(done, bytes);
    format_bytes(rate, bytes / seconds);
    if (counts->bytes == 0 || counts->bytes > total) {
        snprintf(line, LINE_SIZE, "%s  %s/s  %llu files", done, rate,
                 (unsigned long long)counts->files);
        return;
    }
    double share = bytes / (double)total;
    char bar[BAR_CELLS + 1] = "";
    memset(bar, '-', BAR_CELLS);
    memset(bar, '#', (size_t)(share * BAR_CELLS));
    double left = seconds * (1 - share) / share + 1;
    unsigned whole_seconds = left < 1e9 ? (unsigned)left : 1000000000;
    snprintf(line, LINE_SIZE, "[%s] %3.0f%%  %s/s  %u:%02u:%02u left  %s of %s", bar, share * 100,
             rate, whole_seconds / 3600, whole_seconds / 60 % 60, whole_seconds % 60, done,
             format_bytes(whole, (double)total));
}

static int terminal_width(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static bool in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

bool progress_start(void) {
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0)) {
        return false;
    }
    start_time = now();
    next_draw = start_time + quiet_seconds;
    return true;
}

void progress_expect(uint64_t bytes) {
    pthread_mutex_lock(&lock);
    expected_bytes = bytes;
    pthread_mutex_unlock(&lock);
}

void progress_tick(const struct progress_counts *counts) {
    double time = now();
    if (time < next_draw) {
        return;
    }
    next_draw = time + redraw_seconds;
    if (in_background()) {
        return;
    }
    pthread_mutex_lock(&lock);
    uint64_t total = expected_bytes;
    if (counts->found_all && counts->found_bytes > total) {
        total = counts->found_bytes;
    }
    char line[LINE_SIZE];
    format_line(line, counts, total, time - start_time);
    fprintf(stderr, "\r%.*s\033[K\r", terminal_width() - 1, line);
    fflush(stderr);
    showing = true;
    pthread_mutex_unlock(&lock);
}

void progress_clear(void) {
    if (showing && atomic_exchange(&showing, false)) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
}
