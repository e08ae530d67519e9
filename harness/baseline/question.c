#include "harness/baseline/question.h"

#include "harness/baseline/known_config.h"
#include "ir/libllvm/library.h"

#include <string.h>

json_t *question_to_json(const struct question *question) {
    g_autofree char *source = g_base64_encode(g_bytes_get_data(question->source, NULL),
                                              g_bytes_get_size(question->source));
    g_autofree char *config = config_format(&question->config);
    return json_pack("{ss so si si so* sI si}", "source", source, "config", json_text(config, -1),
                     "verdict", question->verdict, "stage", question->stage, "function",
                     question->function ? json_text(question->function, -1) : NULL, "inputs",
                     (json_int_t)question->inputs, "garbage", question->garbage);
}

// The caller frees the source. The function is borrowed.
static struct question question_from_json(const json_t *object) {
    gsize size;
    guchar *source = g_base64_decode(text_at(object, "source"), &size);
    struct question question = {
        .source = g_bytes_new_take(source, size),
        .config = config_default(),
        .verdict = (enum verdict)number_at(object, "verdict"),
        .stage = (enum stage)number_at(object, "stage"),
        .function = json_string_value(json_object_get(object, "function")),
        .inputs = (unsigned)number_at(object, "inputs"),
        .garbage = (uint8_t)number_at(object, "garbage"),
    };
    config_parse(&question.config, text_at(object, "config"), NULL);
    return question;
}

static bool is_about_a_function(const struct question *question) {
    return question->function && !g_str_equal(question->function, "main");
}

static check_result *check_question(const struct question *question) {
    struct check_options options = check_defaults();
    options.config = &question->config;
    options.inputs = question->inputs;
    options.garbage = question->garbage;
    options.function = is_about_a_function(question) ? question->function : NULL;
    options.interpret_optimized = question->function;
    options.keep_optimized = question->stage == STAGE_OPTIMIZE;
    options.keep_object = true;
    // Two builds that both take about as long as the limit do not differ.
    if (question->verdict == VERDICT_COMPILER_HANG)
        options.compile_ms /= 2;
    return check_source("case", question->source, &options);
}

static bool got_past(enum stage stage, const check_result *result) {
    if (result->verdict == VERDICT_AGREE || result->stage > stage)
        return true;
    return stage == STAGE_CODEGEN && result->object;
}

// A function that the passes leave as it was is not searched, and neither is one whose references
// they may have lost.
static bool function_was_compared(const check_result *result) {
    static const char collected[] = " gc \"";
    if (result->refinement.functions)
        return result->refinement.refined == result->refinement.functions;
    return !memmem(g_bytes_get_data(result->optimized, NULL), g_bytes_get_size(result->optimized),
                   collected, strlen(collected));
}

// Why a result that is no finding still does not show that the failure is absent; else NULL.
static const char *gap_in(const struct question *question, const check_result *result) {
    const char *reason = result->reason ? result->reason : "it did not get as far as the failure";
    if (question->verdict == VERDICT_VERIFIER_MISMATCH)
        return result->verdict == VERDICT_AGREE ? NULL : reason;
    if (question->verdict != VERDICT_WRONG_CODE)
        return got_past(question->stage, result) ? NULL : reason;
    if (!question->function)
        return result->verdict == VERDICT_AGREE && result->compared ? NULL : reason;
    if (!result->optimized || !got_past(STAGE_OPTIMIZE, result))
        return reason;
    if (is_about_a_function(question))
        return function_was_compared(result) ? NULL : "the function was not compared";
    // Where the optimized program has a choice, runs with the choices made were compared.
    return result->optimized_verdict == VERDICT_AGREE ||
                   (result->optimized_verdict == VERDICT_NONDETERMINISTIC && result->compared)
               ? NULL
               : "the optimized program was not compared";
}

static struct baseline_answer answer_from(const struct question *question,
                                          const check_result *result, const char *left_out) {
    if (verdict_is_finding(result->verdict))
        return answer_of(NOVELTY_OLD, result->verdict, result->reason);
    const char *gap = gap_in(question, result);
    if (gap)
        return answer_of(NOVELTY_UNDECIDED, result->verdict, gap);
    g_autofree char *note =
        *left_out ? g_strdup_printf("it ran without %s, which it lacks", left_out) : NULL;
    return answer_of(NOVELTY_NEW, VERDICT_AGREE, note);
}

// A campaign asks about one configuration again and again.
static const char *fit_config(struct config *config) {
    static char *asked, *left_out;
    static struct config fitted;
    g_autofree char *text = config_format(config);
    if (g_strcmp0(asked, text) != 0) {
        fitted = *config;
        g_free(left_out);
        left_out = leave_out_unknown(&fitted);
        g_free(asked);
        asked = g_steal_pointer(&text);
    }
    *config = fitted;
    return left_out;
}

json_t *reply_to_question(const json_t *object) {
    if (!json_object_get(object, "source"))
        return json_pack("{ss ss}", "llvm", llvm_loaded()->version, "build",
                         llvm_build(llvm_loaded()));
    struct question question = question_from_json(object);
    g_autoptr(check_result) result = check_question(&question);
    const bool is_refused = result->verdict == VERDICT_INVALID_INPUT;
    const bool is_unreadable = is_refused && result->stage < STAGE_OPTIMIZE;
    const char *left_out = is_refused && !is_unreadable ? fit_config(&question.config) : "";
    if (*left_out) {
        check_result_free(result);
        result = check_question(&question);
    }
    const struct baseline_answer answer = answer_from(&question, result, left_out);
    g_bytes_unref(question.source);
    return json_pack("{so sb}", "answer", answer_to_json(&answer), "unreadable", is_unreadable);
}
