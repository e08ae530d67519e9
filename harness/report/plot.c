#include "harness/report/plot.h"

#include "harness/report/html.h"

#include <math.h>

enum { WIDTH = 520, HEIGHT = 220, LEFT = 52, RIGHT = 494, TOP = 12, BOTTOM = 192 };

// The distance between ticks: 1, 2 or 5 times a power of ten, and at most five of them.
static double tick_step(double largest) {
    const double power = pow(10, floor(log10(fmax(largest / 5, 1))));
    static const double multiples[] = {1, 2, 5};
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
        if (largest <= 5 * multiples[i] * power)
            return multiples[i] * power;
    }
    return 10 * power;
}

static double largest_of(const json_t *history, const char *key) {
    double largest = 1;
    for (size_t i = 0; i < json_array_size(history); i++)
        largest = fmax(largest, number_at(json_array_get(history, i), key));
    return largest;
}

// Returns the value at the top of the plot.
static double append_value_axis(GString *out, double largest) {
    const double step = tick_step(largest);
    const int ticks = (int)ceil(largest / step);
    const double unit = step >= 1e6 ? 1e6 : step >= 1e3 ? 1e3 : 1;
    const char *suffix = step >= 1e6 ? "M" : step >= 1e3 ? "k" : "";
    for (int tick = 0; tick <= ticks; tick++) {
        const int y = BOTTOM - (BOTTOM - TOP) * tick / ticks;
        g_string_append_printf(out,
                               "<path class=\"grid\" d=\"M%d %dH%d\"/>"
                               "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%.0f%s</text>",
                               LEFT, y, RIGHT, LEFT - 8, y + 4, tick * step / unit,
                               tick ? suffix : "");
    }
    return ticks * step;
}

static void append_time_axis(GString *out, double seconds) {
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}};
    size_t unit = 0;
    while (unit + 1 < G_N_ELEMENTS(units) && seconds < 3 * units[unit].seconds)
        unit++;
    const double length = seconds / units[unit].seconds, step = tick_step(length);
    for (int tick = 0; tick * step <= length; tick++)
        g_string_append_printf(out,
                               "<text x=\"%.0f\" y=\"%d\" text-anchor=\"middle\">%.0f %s</text>",
                               LEFT + (RIGHT - LEFT) * tick * step / length, BOTTOM + 20,
                               tick * step, units[unit].name);
}

void append_plot(GString *out, const char *title, const json_t *history, const char *key) {
    g_string_append(out, "<figure>");
    html_element(out, "figcaption", title);
    g_string_append_printf(out, "<svg role=\"img\" viewBox=\"0 0 %d %d\">", WIDTH, HEIGHT);
    html_element(out, "title", title);
    const double seconds = largest_of(history, "seconds");
    const double top = append_value_axis(out, largest_of(history, key));
    append_time_axis(out, seconds);
    g_string_append_printf(out, "<polyline points=\"%d,%d", LEFT, BOTTOM);
    size_t i;
    const json_t *sample;
    json_array_foreach(history, i, sample) {
        g_string_append_printf(out, " %.1f,%.1f",
                               LEFT + (RIGHT - LEFT) * number_at(sample, "seconds") / seconds,
                               BOTTOM - (BOTTOM - TOP) * number_at(sample, key) / top);
    }
    g_string_append(out, "\"/></svg></figure>\n");
}
