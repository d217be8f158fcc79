"""Lower bounds on the cycles that a traced run of x86-64 code needs on an AMD Zen 5 core."""

import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Operations that each resource accepts in a cycle.
WIDTHS = {
    "dispatch": 8,
    "integer pipes": 6,
    "integer shifts": 3,
    "vector dispatch": 6,
    "vector pipes": 4,
    "vector shifts": 2,
    "vector multiplies": 2,
    "vector loads": 2,
    "SHA unit": 0.5,
}
CHAIN = "dependency chain"

# The first match gives an instruction's latency and the resources that it takes.
VECTOR_KINDS = [
    (r"v?mov(dq|[au]p)|vzero|v?p?broadcast", 0, ()),
    (r"sha256(rnds|msg)2", 4, ("SHA unit",)),
    (r"sha1rnds4", 6, ("SHA unit",)),
    (r"v?p(ro[lr]|s[lr][la][wdqv]|sh[lr]d)", 2, ("vector pipes", "vector shifts")),
    (r"v?pmul", 3, ("vector pipes", "vector multiplies")),
    (r"", 2, ("vector pipes",)),
]
INTEGER_KINDS = [
    (r"mov|push|pop|nop|prefetch|j|call|ret", 0, ()),
    (r"ro[lr]|s[ah][lr]", 1, ("integer pipes", "integer shifts")),
    (r"i?mul", 3, ("integer pipes",)),
    (r"", 1, ("integer pipes",)),
]
WRITES_NOTHING = re.compile(r"cmp|test|j|call|ret|push|nop|prefetch|vzero")
OVERWRITES = re.compile(r"mov|lea|pop|rorx|andn|s[ah][lr]x|pshuf[dhl]|set|k"
                        r"|v(?!pternlog|perm[ti]2)")
REGISTER = re.compile(r"%(\w+)")
STACK_SLOT = re.compile(r"[-\w]*\(%[re][sb]p\)")
OPERAND_COMMA = re.compile(r",(?![^(]*\))")


@dataclass(frozen=True)
class Instruction:
    resources: tuple[str, ...]
    latency: int
    reads: tuple[str, ...]
    writes: str | None


def whole_register(name: str) -> str:
    """One name for %al, %eax and %rax, or for %xmm3 and %zmm3."""
    if name[1:3] == "mm":
        return name[1:]
    if name[1].isdigit():
        return name.rstrip("dwb")
    return re.sub(r"^[re]|[xlh]$", "", name)


def place(operand: str) -> str | None:
    """The register or stack slot that an operand names."""
    if STACK_SLOT.fullmatch(operand):
        return operand
    register = REGISTER.match(operand)
    return whole_register(register[1]) if register else None


@cache
def decode(text: str) -> Instruction:
    mnemonic, _, rest = text.partition("#")[0].strip().partition(" ")
    operands = OPERAND_COMMA.split(rest.strip())
    is_vector = "mm" in rest
    latency, pipes = next((latency, pipes) for pattern, latency, pipes
                          in (VECTOR_KINDS if is_vector else INTEGER_KINDS)
                          if re.match(pattern, mnemonic))
    resources = ["dispatch", *pipes]
    if is_vector:
        resources.append("vector dispatch")
        resources += ["vector loads" for operand in operands[:-1] if "(" in operand]
    sources = operands[:-1] if OVERWRITES.match(mnemonic) else operands
    if mnemonic == "lea":
        sources = ["%" + name for name in REGISTER.findall(operands[0])]
    if "xor" in mnemonic and operands[0] == operands[1]:
        sources = []
    return Instruction(tuple(resources), latency, tuple(filter(None, map(place, sources))),
                       None if WRITES_NOTHING.match(mnemonic) else place(operands[-1]))


@cache
def disassemble(program: Path) -> dict[str, str]:
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", program], text=True)
    return dict(re.findall(r"^ +([0-9a-f]+):\t(.*)", listing, re.MULTILINE))


def cycles_needed(trace: list[str]) -> dict[str, float]:
    """The cycles that each resource, and the longest chain of dependent results, would take."""
    used: Counter[str] = Counter()
    for text, times in Counter(trace).items():
        for resource in decode(text).resources:
            used[resource] += times
    ready: defaultdict[str, int] = defaultdict(int)
    longest = 0
    for instruction in map(decode, trace):
        if instruction.writes:
            start = max((ready[source] for source in instruction.reads), default=0)
            ready[instruction.writes] = start + instruction.latency
            longest = max(longest, start + instruction.latency)
    return {CHAIN: longest} | {name: used[name] / width for name, width in WIDTHS.items()}


@dataclass(frozen=True)
class Limit:
    instructions_per_block: float
    cycles_per_byte: float
    bottleneck: str


def kernel_limit(tracer: Path, alg: str, kernel: str, lanes: int) -> Limit:
    """Subtracts a short run from a longer one, which leaves the cost of whole blocks."""
    code = disassemble(tracer)
    # The "ahead" kernels schedule up to eight blocks at once.
    size = 1024 if "ahead" in kernel else 256
    runs = []
    for length in size, 2 * size:
        block_len, blocks, *addresses = subprocess.check_output([tracer, alg, kernel, str(length)],
                                                                text=True).split()
        runs.append((int(blocks), cycles_needed([code[address] for address in addresses])))
    (few, short), (many, long) = runs
    per_block = {name: (long[name] - short[name]) / (many - few) for name in long}
    bottleneck = max(per_block, key=lambda name: per_block[name])
    return Limit(per_block["dispatch"] * WIDTHS["dispatch"],
                 per_block[bottleneck] / (int(block_len) * lanes), bottleneck)
