/* Output of any length. */
#include "hash/xof.h"

#include "hash/blake3_chunk.h"

static void make_blocks(blake3_output output, size_t count) {
    kernel_for(FAMILY_BLAKE3_OUTPUT, min_size(count, ENDLESS))
        ->run(&(uint8_t *){(uint8_t *)&output}, &(const uint8_t *){output.root->block}, count,
              BLOCK);
}

static void expand(const blake3_root *root, uint64_t first_block, uint8_t *out, size_t len) {
    size_t whole = len / BLOCK;
    if (whole) {
        make_blocks((blake3_output){root, first_block, out}, whole);
    }
    if (len % BLOCK) {
        uint8_t last[BLOCK];
        make_blocks((blake3_output){root, first_block + whole, last}, 1);
        copy_short(out + whole * BLOCK, last, len % BLOCK);
    }
}

void quern_blake3_write_root(const void *state, const uint8_t *block, uint8_t *out,
                             size_t out_len) {
    blake3_root root;
    copy_bytes(root.state, state, sizeof root.state);
    copy_bytes(root.block, block, sizeof root.block);
    if (out_len == WHOLE_ROOT) {
        copy_bytes(out, &root, sizeof root);
    } else {
        expand(&root, 0, out, out_len);
    }
}

static void make_next_block(reader *r) {
    expand(&r->blake3.root, r->blake3.block_index++, r->blake3.made, BLOCK);
    r->blake3.used = 0;
}

static void read_blake3(reader *r, uint8_t *out, size_t len) {
    while (len) {
        size_t take = min_size(len, BLOCK - r->blake3.used);
        if (take) {
            copy_short(out, r->blake3.made + r->blake3.used, take);
            r->blake3.used += take;
        } else if (len >= BLOCK) {
            take = len / BLOCK * BLOCK;
            expand(&r->blake3.root, r->blake3.block_index, out, take);
            r->blake3.block_index += take / BLOCK;
        } else {
            make_next_block(r);
        }
        out += take;
        len -= take;
    }
}

static bool is_blake3(const reader *r) { return r->alg->engine == &quern_blake3_engine; }

size_t quern_xof_size(void) { return sizeof(quern_xof); }

int quern_xof_init(quern_xof *xof, const quern_ctx *ctx) {
    const stream *s = (const stream *)ctx;
    reader *r = (reader *)xof;
    if (!(s->alg->info.flags & QUERN_ALG_XOF)) {
        return QUERN_ERR_UNSUPPORTED;
    }
    r->alg = s->alg;
    if (is_blake3(r)) {
        quern_blake3_find_root(&r->blake3.root, s);
        return quern_xof_seek(xof, 0);
    }
    quern_shake_open(r, s);
    return 0;
}

void quern_xof_read(quern_xof *xof, void *out, size_t len) {
    reader *r = (reader *)xof;
    (is_blake3(r) ? read_blake3 : quern_shake_read)(r, out, len);
}

int quern_xof_seek(quern_xof *xof, uint64_t offset) {
    reader *r = (reader *)xof;
    if (!is_blake3(r)) {
        return QUERN_ERR_UNSUPPORTED;
    }
    r->blake3.block_index = offset / BLOCK;
    r->blake3.used = BLOCK;
    if (offset % BLOCK) {
        make_next_block(r);
        r->blake3.used = offset % BLOCK;
    }
    return 0;
}
