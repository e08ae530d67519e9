#include "harness/report/page.h"

#include "harness/campaign/overview.h"
#include "harness/report/bucket_rows.h"
#include "harness/report/html.h"
#include "harness/report/plot.h"
#include "support/paths.h"

static void append_tile(GString *out, const char *name, double value) {
    g_string_append(out, "<div>");
    html_number(out, "b", value);
    html_element(out, "span", name);
    g_string_append(out, "</div>");
}

static void append_overview(GString *out, const json_t *summary, unsigned buckets) {
    const unsigned seconds = (unsigned)number_at(summary, "elapsed_seconds");
    g_autofree char *state =
        g_strdup_printf("%s %u:%02u:%02u", flag_at(summary, "running") ? "Running for" : "Ran for",
                        seconds / 3600, seconds / 60 % 60, seconds % 60);
    html_element(out, "p class=\"quiet\"", state);
    g_string_append(out, "<div class=\"tiles\">");
    append_tile(out, "buckets", buckets);
    append_tile(out, "cases tried", number_at(summary, "execs"));
    append_tile(out, "run on both sides", number_at(summary, "compared"));
    append_tile(out, "cases a second", number_at(summary, "execs_per_second"));
    append_tile(out, "libLLVM blocks", number_at(summary, "blocks"));
    append_tile(out, "in the queue", number_at(summary, "queue"));
    g_string_append(out, "</div>\n<div class=\"pair\">");
    append_plot(out, "libLLVM blocks reached", json_object_get(summary, "history"), "blocks");
    append_plot(out, "Buckets", json_object_get(summary, "history"), "buckets");
    g_string_append(out, "</div>\n");
}

static void append_share(GString *out, double part, double whole) {
    const double percent = whole > 0 ? 100 * part / whole : 0;
    g_string_append_printf(
        out,
        "<td class=\"whole\">%.1f%% <span class=\"bar\"><i style=\"width:%.0f%%\"></i></span></td>",
        percent, percent);
}

static void append_components(GString *out, const json_t *components) {
    html_element(out, "h2", "Coverage by component");
    html_table_start(out, (const char *[]){"Component", "Reached", "Blocks", "Share", NULL});
    size_t i;
    const json_t *component;
    json_array_foreach(components, i, component) {
        g_string_append(out, "<tr>");
        html_element(out, "td", text_at(component, "name"));
        html_number(out, "td", number_at(component, "reached"));
        html_number(out, "td", number_at(component, "total"));
        append_share(out, number_at(component, "reached"), number_at(component, "total"));
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table>\n");
}

static void append_verdicts(GString *out, const json_t *summary) {
    html_element(out, "h2", "Verdicts");
    html_table_start(out, (const char *[]){"Verdict", "Cases", "Share", NULL});
    const char *name;
    const json_t *count;
    json_object_foreach(json_object_get(summary, "verdicts"), name, count) {
        g_string_append(out, "<tr>");
        html_element(out, "td", name);
        html_number(out, "td", json_number_value(count));
        append_share(out, json_number_value(count), number_at(summary, "execs"));
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table>\n");
}

static void append_mutators(GString *out, const json_t *mutators) {
    html_element(out, "h2", "Yield per mutator");
    html_table_start(
        out, (const char *[]){"Mutator", "Tried", "Findings", "New coverage", "Share", NULL});
    size_t i;
    const json_t *mutator;
    json_array_foreach(mutators, i, mutator) {
        g_string_append(out, "<tr>");
        html_element(out, "td", text_at(mutator, "name"));
        html_number(out, "td", number_at(mutator, "tried"));
        html_number(out, "td", number_at(mutator, "findings"));
        html_number(out, "td", number_at(mutator, "new_coverage"));
        append_share(out, number_at(mutator, "new_coverage"), number_at(mutator, "tried"));
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table>\n");
}

bool write_page(const char *campaign, const campaign_state *state, const char *path,
                GError **error) {
    const json_t *summary = state->json;
    g_autofree char *style_path = data_path("page.css");
    g_autofree char *style = NULL;
    if (!g_file_get_contents(style_path, &style, NULL, error))
        return false;
    g_autofree char *title = g_strconcat("diverge on LLVM ", state->llvm, NULL);
    g_autoptr(GString) out =
        g_string_new("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=\"Content-Security-Policy\" "
                     "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    html_element(out, "title", title);
    g_string_append_printf(out, "\n<style>\n%s</style></head>\n<body>", style);
    html_element(out, "h1", title);
    if (state->baseline) {
        g_autofree char *findings = format_buckets(state->buckets, true);
        g_autofree char *line =
            g_strdup_printf("%s. The baseline is %s.", findings, state->baseline);
        html_element(out, "p", line);
    }
    append_overview(out, summary, state->buckets->len);
    html_element(out, "h2", "Buckets");
    g_autofree char *left_out = left_out_text(state);
    if (*left_out)
        html_element(out, "p class=\"quiet\"", left_out);
    append_bucket_rows(out, campaign, state->buckets);
    g_string_append(out, "<div class=\"pair\"><section>");
    append_components(out, json_object_get(summary, "components"));
    append_verdicts(out, summary);
    g_string_append(out, "</section><section>");
    append_mutators(out, json_object_get(summary, "mutators"));
    g_string_append(out, "</section></div>\n</body></html>\n");
    return write_file(path, out->str, out->len, error);
}
