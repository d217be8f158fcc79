#!/usr/bin/env python3
"""Hashes each line of standard input, all in one call of quern_batch.

    LD_LIBRARY_PATH=build examples/batch.py sha256 < /etc/services
"""

import ctypes
import sys
from collections.abc import Sequence
from ctypes import c_char_p, c_size_t, c_void_p


class Buf(ctypes.Structure):
    _fields_ = [("data", c_char_p), ("len", c_size_t)]


quern = ctypes.CDLL("libquern.so.0")
quern.quern_alg_find.restype = c_void_p
quern.quern_strerror.restype = c_char_p
quern.quern_ctx_size.restype = c_size_t
quern.quern_out_len.restype = c_size_t
quern.quern_init.argtypes = [c_void_p, c_void_p, c_void_p]
quern.quern_batch.argtypes = [c_void_p, c_void_p, ctypes.POINTER(Buf), c_size_t]


def batch(algorithm: str, messages: Sequence[bytes]) -> list[bytes]:
    # An array of words has the alignment that a context needs.
    context = (ctypes.c_uint64 * (quern.quern_ctx_size() // 8))()
    error = quern.quern_init(context, quern.quern_alg_find(algorithm.encode()), None)
    if error:
        raise ValueError(f"{algorithm}: {quern.quern_strerror(error).decode()}")
    size = quern.quern_out_len(context)
    inputs = (Buf * len(messages))(*(Buf(message, len(message)) for message in messages))
    output = ctypes.create_string_buffer(size * len(messages))
    quern.quern_batch(context, output, inputs, len(messages))
    digests = output.raw
    return [digests[start:start + size] for start in range(0, len(digests), size)]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: batch.py ALG < LINES")
    for digest in batch(sys.argv[1], sys.stdin.buffer.read().splitlines()):
        print(digest.hex())
