#include <quern/quern.h>

const char *quern_version(void) { return QUERN_VERSION; }

const char *quern_strerror(int error) {
    switch (error) {
    case 0:
        return "success";
    case QUERN_ERR_ALG:
        return "unknown algorithm";
    case QUERN_ERR_KEY:
        return "the key is missing or has the wrong length";
    case QUERN_ERR_OUT_LEN:
        return "the algorithm has no output of that length";
    case QUERN_ERR_SALT:
        return "the salt or personalisation is too long for the algorithm";
    case QUERN_ERR_UNSUPPORTED:
        return "not supported by this algorithm, build or CPU";
    case QUERN_ERR_RANGE:
        return "an argument is out of range";
    case QUERN_ERR_ENTROPY:
        return "the random source failed";
    case QUERN_ERR_EXHAUSTED:
        return "every candidate was refused";
    default:
        return "unknown error";
    }
}
