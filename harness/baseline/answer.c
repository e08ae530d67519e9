#include "harness/baseline/answer.h"

#include "ir/case/directives.h"

#include <string.h>

const char *novelty_name(enum novelty novelty) {
    static const char *const names[] = {"", "new", "undecided", "fixed", "old"};
    return names[novelty];
}

struct baseline_answer answer_of(enum novelty novelty, enum verdict verdict, const char *note) {
    struct baseline_answer answer = {.novelty = novelty, .verdict = verdict};
    g_autofree char *line = one_line(note ? note : "");
    g_strlcpy(answer.note, line, sizeof answer.note);
    const char *valid_end;
    g_utf8_validate(answer.note, -1, &valid_end);
    answer.note[valid_end - answer.note] = '\0';
    return answer;
}

char *answer_text(const struct baseline_answer *answer) {
    GString *text = g_string_new(novelty_name(answer->novelty));
    if (answer->novelty == NOVELTY_FIXED)
        return g_string_free(g_string_append(text, ": it no longer fails"), false);
    if (answer->novelty == NOVELTY_NEW)
        g_string_append(text, ": the baseline gets it right");
    else if (answer->novelty == NOVELTY_OLD)
        g_string_append(text, ": the baseline fails too");
    else
        g_string_append(text, ": the baseline cannot tell");
    if (answer->novelty != NOVELTY_UNDECIDED || answer->verdict != VERDICT_AGREE)
        g_string_append_printf(text, " (%s%s%s)", verdict_name(answer->verdict),
                               *answer->note ? ": " : "", answer->note);
    else
        g_string_append_printf(text, " (%s)", answer->note);
    return g_string_free(text, false);
}

json_t *answer_to_json(const struct baseline_answer *answer) {
    if (answer->novelty == NOVELTY_UNASKED)
        return json_null();
    return json_pack("{ss ss ss ss* ss*}", "finding", novelty_name(answer->novelty), "verdict",
                     verdict_name(answer->verdict), "reason", answer->note, "build",
                     *answer->baseline_build ? answer->baseline_build : NULL, "tested_build",
                     *answer->tested_build ? answer->tested_build : NULL);
}

bool answer_from_json(struct baseline_answer *answer, const json_t *value) {
    *answer = (struct baseline_answer){0};
    enum verdict verdict;
    if (!verdict_from_name(text_at(value, "verdict"), &verdict))
        return !value || json_is_null(value);
    for (enum novelty novelty = NOVELTY_NEW; novelty <= NOVELTY_OLD; novelty++) {
        if (g_str_equal(text_at(value, "finding"), novelty_name(novelty)))
            *answer = answer_of(novelty, verdict, text_at(value, "reason"));
    }
    g_strlcpy(answer->baseline_build, text_at(value, "build"), BUILD_NAME_SIZE);
    g_strlcpy(answer->tested_build, text_at(value, "tested_build"), BUILD_NAME_SIZE);
    return answer->novelty != NOVELTY_UNASKED;
}
