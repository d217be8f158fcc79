/* kernel_trace ALG KERNEL BYTES
 *
 * Hashes that many bytes, rounded up to whole blocks, in each of the kernel's lanes. Prints the
 * block length and count, then the address of every instruction executed, in order. */
#include <quern/quern.h>

#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_LANES = 64, MAX_LEN = 1 << 14 };

static const quern_kernel *pin_kernel(const quern_alg *alg, const char *name) {
    const quern_kernel *kernel = NULL;
    for (size_t i = 0; alg && (kernel = quern_kernel_at(alg, i)); i++) {
        if (strcmp(kernel->name, name) == 0 && quern_kernel_pin(alg, kernel) == 0) {
            return kernel;
        }
    }
    errx(2, "no such kernel runs here");
}

static _Noreturn void hash_under_trace(const quern_alg *alg, size_t lanes, size_t len) {
    static uint8_t input[MAX_LEN], digests[MAX_LANES * QUERN_MAX_DIGEST];
    const quern_alg_info *info = quern_alg_describe(alg);
    quern_params keyed = {.key = input, .key_len = info->min_key_len};
    quern_ctx start;
    quern_init(&start, alg, info->standing == QUERN_KEYED_ONLY ? &keyed : NULL);
    quern_buf messages[MAX_LANES];
    for (size_t i = 0; i < lanes; i++) {
        messages[i] = (quern_buf){input, len};
    }
    if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0) {
        err(1, "ptrace");
    }
    raise(SIGSTOP);
    quern_batch(&start, digests, messages, lanes);
    _exit(0);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        errx(2, "usage: kernel_trace ALG KERNEL BYTES");
    }
    const quern_alg *alg = quern_alg_find(argv[1]);
    size_t lanes = pin_kernel(alg, argv[2])->lanes;
    size_t block_len = quern_alg_describe(alg)->block_len;
    size_t blocks = (strtoul(argv[3], NULL, 10) + block_len - 1) / block_len;
    if (lanes > MAX_LANES || blocks > MAX_LEN / block_len) {
        errx(2, "at most %d lanes of %d bytes", MAX_LANES, MAX_LEN);
    }
    /* Each step is a hand-over between the two processes, which is cheapest on one core. */
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET(sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, &here);
    pid_t child = fork();
    if (child < 0) {
        err(1, "fork");
    }
    if (child == 0) {
        hash_under_trace(alg, lanes, blocks * block_len);
    }
    printf("%zu %zu\n", block_len, blocks);
    int status = 1;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        int signal = WSTOPSIG(status);
        if (signal == SIGTRAP) {
            printf("%lx\n", ptrace(PTRACE_PEEKUSER, child, offsetof(struct user, regs.rip), NULL));
        }
        /* Job control only pauses the trace. Any other signal goes through. */
        bool is_benign = signal == SIGTRAP || signal == SIGSTOP || signal == SIGCONT;
        ptrace(PTRACE_SINGLESTEP, child, NULL, is_benign ? 0L : (long)signal);
    }
    return status == 0 ? 0 : 1;
}
