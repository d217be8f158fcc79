#include "command.h"
#include "dropin/dropin.h"
#include "text/file_name.h"
#include "text/message.h"
#include "text/options.h"
#include "text/quote.h"

#include <errno.h>
#include <fcntl.h>
#include <quern/quern.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "command_list.h"
#undef COMMAND
    NULL};

static void print_help(FILE *out) {
    fputs("Usage: quern COMMAND [OPTION]... [ARGUMENT]...\n"
          "Cryptographic hashing in vector lanes on every core.\n\nCommands:\n",
          out);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(out, "  %-10s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'quern COMMAND --help' lists a command's options; 'quern --version' gives the version."
          "\nThrough a link named md5sum, sha1sum, sha224sum, sha256sum, sha384sum, sha512sum,\n"
          "b2sum, sha3sum or b3sum, quern acts as that tool.\n\n"
          "Environment:\n"
          "  QUERN_CPU  the CPU features to use: a list such as 'ssse3,avx2', all but some\n"
          "             ('-avx512'), or 'none'. It changes speed, never results.\n",
          out);
}

static int run_subcommand(int argc, char **argv) {
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp(argv[0], (*command)->name) == 0) {
            static char full_name[32];
            snprintf(full_name, sizeof full_name, "quern %s", (*command)->name);
            program_name = argv[0] = full_name;
            return (*command)->run(argc, argv);
        }
    }
    return usage_error("unknown %s %s", argv[0][0] == '-' ? "option" : "command", quoted(argv[0]));
}

static int run_quern(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2) {
        static char help_option[] = "--help";
        return run_subcommand(2, (char *[]){argv[2], help_option, NULL});
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return STATUS_OK;
    }
    if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0) {
        printf("quern %s\n", quern_version());
        return STATUS_OK;
    }
    return run_subcommand(argc - 1, argv + 1);
}

/* Otherwise a file opened later would take a closed stream's number, and be read as standard input
 * or overwritten by a message. The wrong access mode keeps the stream failing. */
static bool occupy_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0) {
            report_errno("/dev/null", errno);
            return false;
        }
    }
    return true;
}

static void set_up_buffers(void) {
    static char output[1 << 16];
    static char messages[BUFSIZ];
    setvbuf(stdout, output, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof output);
    /* One write for each message keeps it whole when processes share a log. */
    setvbuf(stderr, messages, _IOLBF, sizeof messages);
}

static bool apply_cpu_mask(void) {
    const char *features = getenv("QUERN_CPU");
    unsigned mask;
    if (!features) {
        return true;
    }
    if (!option_cpu_features(&mask, "QUERN_CPU", features)) {
        return false;
    }
    quern_cpu_allow(mask);
    return true;
}

int main(int argc, char **argv) {
    const struct command *drop_in = NULL;
    if (argc > 0) {
        argv[0] += folder_part_len(argv[0]);
        drop_in = find_drop_in(argv[0]);
    }
    if (drop_in) {
        program_name = drop_in->name;
    }
    if (!occupy_closed_streams()) {
        return STATUS_FAILED;
    }
    set_up_buffers();
    if (!apply_cpu_mask()) {
        return drop_in ? STATUS_FAILED : STATUS_USAGE;
    }
    return close_stdout(drop_in ? drop_in->run(argc, argv) : run_quern(argc, argv));
}
