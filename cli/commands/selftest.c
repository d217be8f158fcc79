#include "command.h"
#include "measure/verify.h"
#include "text/json.h"
#include "text/message.h"
#include "text/quote.h"

#include <getopt.h>
#include <stdio.h>

static const char help[] =
    "Usage: quern selftest [OPTION]...\n"
    "Check known answers for every algorithm, plain and keyed, on every kernel that this CPU\n"
    "runs. The line for 'auto' checks the library's own choice of kernels.\n\n"
    "      --json  print one JSON object a line\n"
    "  -h, --help  print this help\n\n"
    "Exit status:\n"
    "  0 if every answer is right, 1 if any is wrong, 2 for a usage error.\n";

struct tally {
    bool json;
    unsigned passed, failed, skipped;
};

static void record(struct tally *tally, const quern_alg *alg, const char *kernel,
                   const struct verdict *verdict) {
    const char *name = quern_alg_describe(alg)->name;
    bool ok = !verdict->fault[0];
    *(ok ? &tally->passed : &tally->failed) += 1;
    if (tally->json) {
        struct json json = json_begin(stdout);
        json_string(&json, "algorithm", name);
        json_string(&json, "kernel", kernel);
        json_bool(&json, "ok", ok);
        json_uint(&json, "answers", verdict->answers);
        if (!ok) {
            json_string(&json, "fault", verdict->fault);
        }
        json_end(&json);
    } else if (ok) {
        printf("ok      %-11s %s\n", name, kernel);
    } else {
        printf("FAILED  %-11s %s: %s\n", name, kernel, verdict->fault);
    }
    /* If the next kernel crashes, the last line tells how far the test got. */
    flush_stdout();
}

static void test_algorithm(struct tally *tally, const quern_alg *alg) {
    const quern_kernel *kernel = NULL;
    for (size_t i = 0; (kernel = quern_kernel_at(alg, i)); i++) {
        if (kernel->features & ~quern_cpu_features()) {
            tally->skipped++;
            continue;
        }
        struct verdict verdict = {.fault = "the library refused the kernel"};
        if (quern_kernel_pin(alg, kernel) == 0) {
            verdict = verify_algorithm(alg, kernel->lanes);
        }
        record(tally, alg, kernel->name, &verdict);
    }
    quern_kernel_pin(alg, NULL);
    struct verdict verdict = verify_algorithm(alg, quern_kernel_for(alg, SIZE_MAX)->lanes);
    record(tally, alg, "auto", &verdict);
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        {"json", no_argument, NULL, 'J'}, {"help", no_argument, NULL, 'h'}, {0}};
    struct tally tally = {0};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(help, stdout);
            return STATUS_OK;
        }
        if (option != 'J') {
            return usage_hint();
        }
        tally.json = true;
    }
    if (optind < argc) {
        return usage_error("unexpected argument %s", quoted(argv[optind]));
    }
    const quern_alg *alg = NULL;
    for (size_t i = 0; (alg = quern_alg_at(i)); i++) {
        test_algorithm(&tally, alg);
    }
    if (!tally.json) {
        printf("%u passed, %u failed, %u skipped for want of CPU features\n", tally.passed,
               tally.failed, tally.skipped);
    }
    if (tally.failed) {
        report("wrong answers; do not use this build on this machine");
    }
    return tally.failed ? STATUS_FAILED : STATUS_OK;
}

const struct command selftest_command = {"selftest", "check known answers on every kernel", run};
