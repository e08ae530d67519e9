#include "harness/campaign/driver/view.h"

#include "harness/campaign/overview.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SHOWN_BUCKETS = 6, FIGURE_LINES = 6, LABEL_COLUMNS = 12 };

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[31m"
#define PLAIN "\033[0m"
#define NO_WRAPPING "\033[?7l"
#define WRAPPING "\033[?7h"

struct view view_open(void) {
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    bool live = isatty(STDOUT_FILENO) && g_strcmp0(terminal, "dumb") != 0;
    return (struct view){.live = live, .colour = live && !(no_colour && *no_colour), .next_log = 5};
}

static void append_erasure(struct view *view, GString *screen) {
    if (view->lines > 0)
        g_string_append_printf(screen, "\r\033[%uA\033[J", view->lines);
    view->lines = 0;
}

static void put(const GString *screen) {
    fputs(screen->str, stdout);
    fflush(stdout);
}

void view_erase(struct view *view) {
    g_autoptr(GString) screen = g_string_new(NULL);
    append_erasure(view, screen);
    put(screen);
}

void view_note(struct view *view, const char *format, ...) {
    g_autoptr(GString) screen = g_string_new(NULL);
    append_erasure(view, screen);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(screen, format, arguments);
    va_end(arguments);
    put(g_string_append_c(screen, '\n'));
}

G_GNUC_PRINTF(5, 6)
static void add_row(struct view *view, GString *screen, const char *style, const char *label,
                    const char *format, ...) {
    g_string_append_printf(screen, "  %s%-9s%s ", view->colour ? style : "", label,
                           view->colour ? PLAIN : "");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(screen, format, arguments);
    va_end(arguments);
    g_string_append_c(screen, '\n');
    view->lines++;
}

static double inconclusive_percent(const struct tally *tally) {
    return 100.0 * tally_verdicts_of_kind(tally, KIND_INCONCLUSIVE) /
           MAX(tally->counters[COUNTER_EXECS], 1);
}

static struct winsize window_size(void) {
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return window.ws_row && window.ws_col ? window : (struct winsize){.ws_row = 24, .ws_col = 80};
}

static void add_buckets(struct view *view, GString *screen, const GPtrArray *buckets) {
    struct winsize window = window_size();
    // Rows that scroll off the top could not be erased.
    size_t rows = CLAMP(window.ws_row - FIGURE_LINES - 1, 0, SHOWN_BUCKETS);
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    for (enum group group = 0; group < GROUP_COUNT && ordered->len < rows; group++)
        g_ptr_array_extend_and_steal(ordered, buckets_in_group(buckets, group));
    int columns = MAX(window.ws_col - LABEL_COLUMNS, 4);
    for (size_t i = 0; i < MIN(ordered->len, rows); i++) {
        const bucket *listed = ordered->pdata[i];
        g_autofree char *title = bucket_title(listed);
        g_autofree char *times =
            g_strdup_printf("%8" JSON_INTEGER_FORMAT "x", entry_count(&listed->entry));
        if (g_utf8_strlen(title, -1) > columns)
            g_strlcpy(g_utf8_offset_to_pointer(title, columns - 3), "...", sizeof "...");
        add_row(view, screen, RED, times, "%s", title);
    }
}

static void draw(struct view *view, const struct progress *progress) {
    const struct shared_state *shared = progress->shared;
    g_autofree char *time = format_duration(progress->seconds);
    g_autofree char *budget = format_duration(progress->budget);
    g_autofree char *execs = format_count(shared->tally.counters[COUNTER_EXECS]);
    g_autofree char *compared = format_count(shared->tally.counters[COUNTER_COMPARED]);
    g_autofree char *blocks = format_count(shared->reached_count);
    g_autofree char *queue = format_count(shared->corpus_count);
    g_autofree char *functions = format_lane(
        shared->tally.counters[COUNTER_LANE_MUTANTS], shared->tally.counters[COUNTER_LANE_COMPARED],
        (double)shared->tally.counters[COUNTER_LANE_MICROSECONDS] /
            MAX(tally_cpu_microseconds(&shared->tally), 1));
    size_t buckets = progress->buckets->len;

    g_autoptr(GString) screen = g_string_new(NO_WRAPPING);
    append_erasure(view, screen);
    add_row(view, screen, DIM, "time", "%s%s%s", time, progress->budget ? " of " : "",
            progress->budget ? budget : "; Ctrl-C stops");
    add_row(view, screen, DIM, "speed", "%.0f cases a second", progress->speed);
    add_row(view, screen, DIM, "cases", "%s; %s compared, %.1f%% inconclusive", execs, compared,
            inconclusive_percent(&shared->tally));
    add_row(view, screen, DIM, "lane", "%s", functions);
    add_row(view, screen, DIM, "coverage", "%s blocks of libLLVM; %s cases in the queue", blocks,
            queue);
    g_autofree char *findings = format_buckets(progress->buckets, *shared->baseline);
    add_row(view, screen, buckets ? BOLD : DIM, "findings", "%s", findings);
    add_buckets(view, screen, progress->buckets);
    put(g_string_append(screen, WRAPPING));
}

static bool is_time_to_log(struct view *view, double seconds) {
    if (seconds < view->next_log)
        return false;
    view->next_log = seconds + CLAMP(seconds / 5, 5, 600);
    return true;
}

void view_show_line(struct view *view, double seconds, const char *line) {
    g_autofree char *time = format_duration(seconds);
    if (view->live) {
        g_autoptr(GString) screen = g_string_new(NO_WRAPPING);
        append_erasure(view, screen);
        add_row(view, screen, DIM, time, "%s", line);
        put(g_string_append(screen, WRAPPING));
    } else if (is_time_to_log(view, seconds)) {
        view_note(view, "[%s] %s", time, line);
    }
}

void view_show(struct view *view, const struct progress *progress) {
    if (view->live) {
        draw(view, progress);
        return;
    }
    if (!is_time_to_log(view, progress->seconds))
        return;
    const struct shared_state *shared = progress->shared;
    g_autofree char *time = format_duration(progress->seconds);
    view_note(view,
              "[%s] cases %" G_GUINT64_FORMAT " (%.0f/s), inconclusive %.1f%%, blocks %u, "
              "queue %u, buckets %u, lane %" G_GUINT64_FORMAT,
              time, shared->tally.counters[COUNTER_EXECS], progress->speed,
              inconclusive_percent(&shared->tally), shared->reached_count, shared->corpus_count,
              progress->buckets->len, shared->tally.counters[COUNTER_LANE_MUTANTS]);
}
