#include "store/guard.h"

#include "blocks/checksum.h"

int64_t guard_of(const struct db_value *values) {
    uint8_t integers[8 * 8];
    size_t len = 0;
    uint8_t key[16] = {0};
    for (; values->type != DB_END; values++) {
        if (values->type == DB_INT) {
            put_le64(integers + len, (uint64_t)values->number);
            len += 8;
        } else {
            put_le64(key, quern_siphash13(key, values->blob, (size_t)values->number));
        }
    }
    return (int64_t)quern_siphash13(key, integers, len);
}
