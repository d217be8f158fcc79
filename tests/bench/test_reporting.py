import subprocess
import sys
from pathlib import Path

import pytest

sys.path[:0] = [str(Path(__file__).parents[2] / folder) for folder in ("bench", "bench/kernels")]

import limits  # noqa: E402
from reporting import cells, tables  # noqa: E402


def cell(alg, size, ratio, target=None):
    return cells.Cell("demo", {"alg": alg, "size": size}, "GB/s", 2 * ratio, "a|b", 2.0, ratio,
                      target)


RESULTS = cells.Results({"CPU": "test"}, [
    cell("md5", "64", 3.0, 2.5),
    cell("md5", "4K", 12.0, 18),
    cell("sha1", "64", 0.99, 1),
    cell("sha1", "4K", 0.5, 1),
    cells.Cell("demo", {"alg": "shabal256"}, "GB/s", 1234.0),
])


def fill(marker):
    page, faults = tables.fill_markers(f"a\n<!-- {marker} -->\nstale\n<!-- end -->\nb\n",
                                       {"demo": RESULTS})
    return [line for line in page.splitlines()[2:-2] if line], faults


def test_results_survive_their_file(tmp_path):
    cells.save(tmp_path / "demo.json", RESULTS)
    assert cells.load(tmp_path / "demo.json") == RESULTS


def test_a_line_that_is_no_cell_is_quoted():
    with pytest.raises(ValueError, match="warming up"):
        cells.parse_lines('{"suite":"x","labels":{},"unit":"s","ours":1}\nwarming up\n')


def test_misses_come_worst_first_and_leave_out_noise():
    assert [miss.ratio for miss in cells.worst_first(RESULTS.cells)] == [0.5, 12.0]
    assert fill("targets")[0][-1] == "| demo | 4 | 1 | 1 | 2 |"


def test_a_table_follows_the_order_of_its_filters_and_marks_misses():
    assert fill("cells: demo alg=sha1,md5 rows=alg columns=size show=ratio,target") == ([
        "| Algorithm | 64 | 4K |",
        "| --- | ---: | ---: |",
        "| sha1 | 0.990× (1×) | **0.500×** (1×) |",
        "| md5 | 3.00× (2.5×) | **12.0×** (18×) |",
    ], [])


def test_a_miss_is_never_hidden_behind_another_cell():
    assert fill("cells: demo rows=alg show=ours,peer,ratio")[0][2:] == [
        r"| md5 | 24.0 | a\|b | **12.0×** |",
        r"| sha1 | 1.00 | a\|b | **0.500×** |",
        "| shabal256 | 1234 |  |  |",
    ]


@pytest.mark.parametrize("marker, cause", [
    ("cells: demo alg=md4 rows=alg", "no cell matches"),
    ("cells: other rows=alg", "no other.json"),
    ("cells: demo rows=alg -->\ntext\n<!-- targets", "no <!-- end -->"),
])
def test_a_faulty_marker_is_reported_and_keeps_its_text(marker, cause):
    lines, faults = fill(marker)
    assert lines[-1] == "stale"
    assert cause in faults[0]


def test_limits_tell_a_chain_from_independent_work():
    chain = limits.cycles_needed(["add    %ecx,%eax", "mov    %rax,0x8(%rsp)",
                                  "rorx   $0x7,0x8(%rsp),%rax"] * 6)
    assert (chain[limits.CHAIN], chain["integer shifts"]) == (12, 2)
    parallel = limits.cycles_needed(["vprold $0x7,%zmm1,%zmm2", "vpaddd (%rdi),%zmm1,%zmm2"] * 8)
    assert parallel[limits.CHAIN] == 2
    assert [parallel[f"vector {kind}"] for kind in ("pipes", "shifts", "loads")] == [4, 4, 4]


def test_the_docs_show_the_stored_results(root):
    run = subprocess.run([sys.executable, root / "bench/report", "--check"], capture_output=True,
                         text=True)
    assert (run.returncode, run.stderr) == (0, "")
