#include "harness/triage/wrong_code.h"

#include "harness/triage/marking/disassembly.h"
#include "harness/triage/passes.h"
#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "oracles/check/compiler.h"
#include "support/child.h"

enum {
    COMPILE_SECONDS = 10,
    MOST_PASSES = 1 << 12,
    MOST_DELETIONS = 80,
    MOST_MARKS = 3, // Where more instructions can go, none of them tells much.
    RUN_MILLISECONDS = 20,
    NOP = 0x90,
};

// Without comments, blank lines, the target, and metadata, which passes renumber.
static GStrv code_lines(const char *module) {
    g_autoptr(GRegex) noise =
        g_regex_new("^(?:;|!|source_filename|target ).*\\n|^\\n| +; preds = .*",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(noise, module, -1, 0, "", 0, NULL);
    return g_strsplit(g_strchomp(bare), "\n", -1);
}

// Marks each line that is the only one to read as a line of `quoted` does.
static bool mark_quoted(GStrv lines, const char *quoted, bool *marks) {
    g_auto(GStrv) quotes = g_strsplit(quoted ? quoted : "", "\n", -1);
    bool any = false;
    for (GStrv quote = quotes; *quote; quote++) {
        unsigned matches = 0, last = 0;
        g_strstrip(*quote);
        for (unsigned i = 0; **quote && lines[i]; i++) {
            if (g_str_equal(lines[i] + strspn(lines[i], " \t"), *quote)) {
                matches++;
                last = i;
            }
        }
        marks[last] |= matches == 1;
        any |= matches == 1;
    }
    return any;
}

static struct marked_code ir_difference(const char *before, const char *after, const char *quoted,
                                        const char *meaning) {
    g_auto(GStrv) right = code_lines(before), wrong = code_lines(after);
    g_autofree bool *marks = g_new0(bool, g_strv_length(wrong) + 1);
    const bool is_marked = mark_quoted(wrong, quoted, marks);
    return (struct marked_code){g_strconcat("The IR before (`-`) and after (`+`).",
                                            is_marked ? " `!` marks " : NULL, meaning, ".", NULL),
                                marked_difference(right, wrong, marks)};
}

static struct marked_code mark_wrong_ir(const finding *found) {
    const check_result *result = found->result;
    if (!result->optimized)
        return (struct marked_code){0};
    g_autofree char *before = source_text(found->source), *after = source_text(result->optimized);
    if (found->excess)
        return ir_difference(before, after, found->excess->line, "the promise that does not hold");
    return ir_difference(before, after, result->example ? result->example->origin : NULL,
                         "where the poison or the undefined behaviour begins");
}

struct partial_run {
    GBytes *source;
    const struct config *config;
    unsigned limit;
};

// Replies with what the verifier says, a zero byte and the module. A check does not print invalid
// IR, because that may crash.
static void run_some_passes(void *argument, GString *reply) {
    const struct partial_run *run = argument;
    g_autoptr(ir_case) parsed = case_parse("case", run->source, NULL);
    g_autofree char *option = g_strdup_printf(" -opt-bisect-limit=%u", run->limit);
    struct compiler compiler = {0};
    if (!parsed || !compiler_start(&compiler, run->config, option, NULL))
        return;
    compiler_adopt(&compiler, parsed->module);
    g_autofree char *passes = case_pipeline(parsed->module, run->config);
    if (!compiler_run_passes(&compiler, parsed->module, passes, false, NULL))
        return;
    g_autoptr(GError) complaint = NULL;
    g_string_append(reply, module_verify(parsed->module, &complaint) ? "" : complaint->message);
    g_string_append_c(reply, '\0');
    char *text = LLVMPrintModuleToString(parsed->module);
    g_string_append(reply, text);
    LLVMDisposeMessage(text);
}

static GString *after_passes(const finding *found, unsigned limit) {
    struct partial_run run = {found->source, &found->result->config, limit};
    struct child_result child = child_run(run_some_passes, &run, COMPILE_SECONDS);
    GString *reply = child.finished && child.reply->len
                         ? g_string_new_len(child.reply->str, (gssize)child.reply->len)
                         : NULL;
    child_result_clear(&child);
    return reply;
}

static bool verifies_after(const finding *found, unsigned limit) {
    g_autoptr(GString) reply = after_passes(found, limit);
    return reply && !*reply->str;
}

static struct marked_code mark_invalid_ir(const finding *found, const struct suspect *suspect) {
    unsigned right = 0, wrong = 1;
    for (; wrong < MOST_PASSES && verifies_after(found, wrong); wrong *= 2)
        right = wrong;
    while (wrong > right + 1 && !suspect_must_stop(suspect)) {
        const unsigned limit = right + (wrong - right) / 2;
        *(verifies_after(found, limit) ? &right : &wrong) = limit;
    }
    g_autoptr(GString) valid = right ? after_passes(found, right) : NULL;
    g_autoptr(GString) invalid = after_passes(found, wrong);
    if (!invalid || !*invalid->str)
        return (struct marked_code){0};
    g_autofree char *before = valid ? g_strdup(valid->str + 1) : source_text(found->source);
    return ir_difference(before, invalid->str + strlen(invalid->str) + 1, invalid->str,
                         "what the verifier complains of");
}

// The machine verifier prints the function, and then quotes the instruction after its slot index.
static struct marked_code mark_invalid_machine_code(const check_result *result) {
    static const char quote[] = "- instruction: ";
    const char *log = result->diagnostics ? result->diagnostics : "";
    const char *start = strstr(log, "# Machine code for function");
    const char *end = start ? strstr(start, "# End machine code") : NULL;
    const char *instruction = end ? strstr(end, quote) : NULL;
    if (!instruction)
        return (struct marked_code){0};
    instruction += strlen(quote);
    g_autofree char *function = g_strchomp(g_strndup(start, end - start));
    g_autofree char *quoted = g_strndup(instruction, strcspn(instruction, "\n"));
    g_auto(GStrv) lines = g_strsplit(function, "\n", -1);
    g_autofree bool *marks = g_new0(bool, g_strv_length(lines) + 1);
    bool is_marked = mark_quoted(lines, quoted, marks);
    const char *tab = strchr(quoted, '\t');
    for (unsigned i = 0; !is_marked && tab && lines[i]; i++)
        is_marked = marks[i] = strncmp(lines[i], quoted, tab + 1 - quoted) == 0;
    if (!is_marked)
        return (struct marked_code){0};
    return (struct marked_code){g_strdup("`!` marks what the machine verifier complains of."),
                                marked_difference(NULL, lines, marks)};
}

struct machine_run {
    const struct suspect *suspect;
    struct check_options check;
};

static check_result *run_machine_code(const struct machine_run *run) {
    return check_source(run->suspect->name, run->suspect->source, &run->check);
}

// Sets the limit of `run` to the first optional pass after which the code is wrong, and returns the
// object that is made without it. NULL, and no limit, where that is not the blamed pass.
static GBytes *object_before_pass(struct machine_run *run, const char *pass) {
    run->check.bisect_limit = G_MAXINT - 1;
    g_autoptr(check_result) failing = run_machine_code(run);
    g_autoptr(check_result) passing = NULL;
    int right = -1, wrong = (int)last_bisected_pass(failing->diagnostics, NULL);
    while (wrong > right + 1 && !suspect_must_stop(run->suspect)) {
        run->check.bisect_limit = right + (wrong - right) / 2;
        check_result *result = run_machine_code(run);
        const bool is_wrong = result->verdict == VERDICT_WRONG_CODE;
        *(is_wrong ? &wrong : &right) = run->check.bisect_limit;
        check_result **side = is_wrong ? &failing : &passing;
        check_result_free(*side);
        *side = result;
    }
    g_autofree char *last = NULL;
    last_bisected_pass(failing->diagnostics, &last);
    const bool is_found = wrong == right + 1 && passing && passing->verdict == VERDICT_AGREE &&
                          passing->object && g_strcmp0(last, pass) == 0;
    run->check.bisect_limit = is_found ? wrong : -1;
    return is_found ? g_bytes_ref(passing->object) : NULL;
}

static void delete_instruction(uint8_t *bytes, size_t size, void *context) {
    const struct assembly_line *line = context;
    if (line->offset + line->length <= size)
        memset(bytes + line->offset, NOP, line->length);
}

// What the instruction left behind may be right by chance, so the garbage changes.
static bool is_right_without(struct machine_run run, const struct assembly_line *line) {
    static const uint8_t garbage[] = {0x5a, 0x00, 0xc3};
    run.check.keep_object = false;
    run.check.run_ms = RUN_MILLISECONDS;
    run.check.on_object = delete_instruction;
    run.check.context = (void *)line;
    for (size_t i = 0; i < G_N_ELEMENTS(garbage); i++) {
        run.check.garbage = garbage[i];
        g_autoptr(check_result) result = run_machine_code(&run);
        if (result->verdict != VERDICT_AGREE)
            return false;
    }
    return true;
}

static unsigned mark_harmful(const struct machine_run *run, const GArray *lines, bool *marks) {
    unsigned count = 0, tried = 0;
    for (unsigned i = 0; i < lines->len; i++)
        tried += g_array_index(lines, struct assembly_line, i).is_plain;
    for (unsigned i = 0; tried <= MOST_DELETIONS && i < lines->len; i++) {
        const struct assembly_line *line = &g_array_index(lines, struct assembly_line, i);
        marks[i] =
            line->is_plain && !suspect_must_stop(run->suspect) && is_right_without(*run, line);
        count += marks[i];
    }
    return count <= MOST_MARKS ? count : 0;
}

static GStrv assembly_text(const GArray *lines) {
    GStrv texts = g_new0(char *, lines->len + 1);
    for (unsigned i = 0; i < lines->len; i++)
        texts[i] = g_strdup(g_array_index(lines, struct assembly_line, i).text);
    return texts;
}

static struct marked_code mark_wrong_instructions(const finding *found,
                                                  const struct suspect *suspect, bool is_thorough) {
    struct machine_run run = {suspect, suspect->check};
    run.check.config = &found->result->config;
    run.check.refines = run.check.interpret_optimized = run.check.keep_optimized = false;
    run.check.keep_object = true;
    const bool has_pass = *found->blame.pass && !found->blame.unoptimized && !found->flaky;
    g_autoptr(GBytes) object = has_pass ? object_before_pass(&run, found->blame.pass) : NULL;
    g_autoptr(check_result) failing = run_machine_code(&run);
    if (failing->verdict != VERDICT_WRONG_CODE || !failing->object)
        return (struct marked_code){0};
    g_autoptr(GArray) lines = disassemble(failing->object);
    g_autoptr(GArray) right_lines = object ? disassemble(object) : NULL;
    if (!lines->len)
        return (struct marked_code){0};
    g_auto(GStrv) wrong = assembly_text(lines), right = object ? assembly_text(right_lines) : NULL;
    g_autofree bool *marks = g_new0(bool, lines->len + 1);
    const unsigned marked = is_thorough && !found->flaky ? mark_harmful(&run, lines, marks) : 0;

    GString *caption = g_string_new("The machine code");
    if (object)
        g_string_append_printf(caption,
                               " with `-opt-bisect-limit=%d`, which is right (`-`), and with "
                               "`-opt-bisect-limit=%d`, which is wrong (`+`)",
                               run.check.bisect_limit - 1, run.check.bisect_limit);
    g_string_append_c(caption, '.');
    if (marked)
        g_string_append_printf(caption, " Without %s that `!` marks, this run comes out right.",
                               marked == 1 ? "the instruction" : "any one instruction");
    return (struct marked_code){g_string_free(caption, false),
                                marked_difference(right, wrong, marked ? marks : NULL)};
}

struct marked_code mark_wrong_code(const finding *found, const struct suspect *suspect,
                                   bool is_thorough) {
    const check_result *result = found->result;
    struct suspect unhurried = *suspect; // Its budget may be spent, and this takes little.
    unhurried.cpu_deadline = cpu_seconds_with_children() + (is_thorough ? 3 : 0.5);
    const bool is_invalid = result->verdict == VERDICT_INVALID_OUTPUT;
    if (*found->blame.complaint || (is_invalid && result->stage == STAGE_OPTIMIZE))
        return mark_invalid_ir(found, &unhurried);
    if (is_invalid)
        return mark_invalid_machine_code(result);
    if (result->verdict != VERDICT_WRONG_CODE)
        return (struct marked_code){0};
    return found->blame.stage == BLAME_MIDDLE_END
               ? mark_wrong_ir(found)
               : mark_wrong_instructions(found, &unhurried, is_thorough);
}
