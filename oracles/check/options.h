// The LLVM options and passes that a configuration may name.
#pragma once

#include "ir/case/config.h"
#include "ir/case/pipeline.h"

enum option_status {
    OPTION_USABLE,  // The loaded LLVM knows it, or it is one of llc's that diverge maps.
    OPTION_REFUSED, // It exists, but a case that uses it is `unsupported`.
    OPTION_UNKNOWN, // A usage error.
};

// Judges one "-name" or "-name=value" by its name; the value is checked when a case is compiled.
// Sets *why, if given, to a static explanation of a refusal.
enum option_status option_status(const char *flag, const char **why);

// The sorted names, without dashes, of the options that the loaded libLLVM registers.
const GPtrArray *llvm_option_names(void);

// Why a pipeline cannot be judged, because it names a pass that changes behaviour by design, exists
// for LLVM's own tests or needs prepared input; else NULL. The caller frees it.
char *pipeline_refusal(const char *passes);

// The same for one pass, as static text to follow its name.
const char *pass_refusal(const struct pipeline_element *pass);

// Some passes and options are refused only because a failure under them would not be LLVM's fault.
// While they are allowed, in this process and its children, no verdict but `agree` may be trusted.
void allow_blameless_configurations(bool allows);
bool names_blameless_refusal(const char *reason);

// Whether it has an IR pass of the back end that needs a profile summary and a level above O0.
bool has_code_generator_pass(const char *passes);

// The configuration as diverge hands it to LLVM, and as stock tools need it to do the same:
// GlobalISel falls back where it cannot select, instcombine does not insist on a fixpoint, and
// passes get the analyses that they take for granted.
struct config config_as_run(const struct config *config);
