#include "support/guard.h"

#include <sys/mman.h>
#include <unistd.h>

#include "support/check.h"

static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

guarded guarded_alloc(size_t len) {
    size_t page = page_size();
    size_t usable = (len / page + 1) * page;
    uint8_t *map = mmap(NULL, usable + 2 * page, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(map != MAP_FAILED);
    REQUIRE(mprotect(map + page, usable, PROT_READ | PROT_WRITE) == 0);
    return (guarded){map + page, map + page + usable};
}

void guarded_free(guarded memory) {
    size_t page = page_size();
    REQUIRE(munmap(memory.start - page, (size_t)(memory.end - memory.start) + 2 * page) == 0);
}
