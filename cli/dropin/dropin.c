#include "dropin/dropin.h"

#include "dropin/tool.h"
#include "io/pipeline.h"
#include "text/message.h"
#include "text/quote.h"

#include <string.h>
#include <unistd.h>

static const struct command drop_ins[] = {
    {.name = "md5sum", .run = run_gnu_sum},    {.name = "sha1sum", .run = run_gnu_sum},
    {.name = "sha224sum", .run = run_gnu_sum}, {.name = "sha256sum", .run = run_gnu_sum},
    {.name = "sha384sum", .run = run_gnu_sum}, {.name = "sha512sum", .run = run_gnu_sum},
    {.name = "b2sum", .run = run_gnu_sum},     {.name = "sha3sum", .run = run_sha3sum},
    {.name = "b3sum", .run = run_b3sum},
};

const struct command *find_drop_in(const char *name) {
    for (size_t i = 0; i < sizeof drop_ins / sizeof *drop_ins; i++) {
        if (strcmp(name, drop_ins[i].name) == 0) {
            return &drop_ins[i];
        }
    }
    return NULL;
}

char *const *or_standard_input(char *const *operands) {
    static char *const standard_input[] = {"-", NULL};
    return *operands ? operands : standard_input;
}

void report_file(enum dialect dialect, const char *name, const char *text) {
    if (dialect == DIALECT_GNU || (!is_printable(name) && isatty(STDERR_FILENO))) {
        report_name(name, "%s", text);
    } else {
        report("%s: %s", name, text);
    }
}

const char *describe_error(enum dialect dialect, int error) {
    static char text[256];
    if (dialect != DIALECT_B3SUM || error <= 0) {
        return pipeline_strerror(error);
    }
    snprintf(text, sizeof text, "%s (os error %d)", strerror(error), error);
    return text;
}

const char *verifying_option(const struct verifying *verifying) {
    const struct {
        bool given;
        const char *name;
    } options[] = {
        {verifying->ignore_missing, "--ignore-missing"},
        {verifying->status_only, "--status"},
        {verifying->warn, "--warn"},
        {verifying->quiet, "--quiet"},
        {verifying->strict, "--strict"},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (options[i].given) {
            return options[i].name;
        }
    }
    return NULL;
}

int print_version(void) {
    printf("%s (Quern) %s\n", program_name, quern_version());
    return STATUS_OK;
}
