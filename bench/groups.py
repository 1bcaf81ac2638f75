"""The groups of measurements. Each fills one table; its docstring is the table's caption."""

from __future__ import annotations

import itertools
from dataclasses import replace

import baselines
from cases import SAFETY, STATES, as_the_peers, require_reduced_states
from group import Bench, Group, group
from measure import GB, MB, Failure, measure
from mutants import mutants
from result import HOLDS, INCONCLUSIVE, VIOLATED, Result
from subject import CONSTRUCTED
from table import Target, duration, figure
from targets import faster, memory_within, speedup

TEN_AGENTS = f"check mutex --agents 10 --cover 45 {SAFETY}"
ANY = "--start any --property safety"
# By default it would leave out the scratch variables that nothing reads, and so do less than its peer.
DIJKSTRA = "check dijkstra_mutex.pop --agents 5 --fairness weak --property exclusion --engine exact"
GLOBAL = "--fairness global"


@group(needs_peers=True)
def same_work(bench: Bench) -> None:
    """Safety of Algorithm 1 at 4 agents and cover time 7, in popcheck, SPIN and Rumur."""
    for symmetry, threads in itertools.product((False, True), (1, 2)):
        peers = [baselines.rumur_safety(7, symmetry, threads)]
        if not symmetry and threads == 1:
            peers += [baselines.spin_safety(7, breadth_first) for breadth_first in (False, True)]
        for peer in peers:
            bench.table.add(peer, HOLDS)
            if symmetry:
                require_reduced_states(bench.table, peer, 7)
            else:
                bench.table.require_states(STATES[7], peer)
        ours = bench.popcheck.run(as_the_peers(4, 7) + ("" if symmetry else " --no-symmetry"), threads)
        ours = replace(ours, label=peers[0].label.replace("Rumur", "**popcheck**"))
        best = min(peers, key=lambda peer: peer.seconds)
        bench.table.add(ours, HOLDS, speedup(ours, best.seconds, best.label.split(",")[0]))
        bench.table.require_states(STATES[7], ours)


@group(needs_r=True)
def exact_safety(bench: Bench) -> None:
    """Safety of Algorithm 1 in the exact engine: the yardstick's work, and one agent more."""
    r = bench.r
    four = bench.popcheck.run(as_the_peers(4, 10))
    bench.table.add(four, HOLDS, r.ratio(four),
                    [r.within(four, over=100), r.within(four, over=250), r.tenth_of_memory(four)])
    bench.table.require_states(STATES[10], four)
    five = bench.popcheck.run(as_the_peers(5, 10))
    bench.table.add(five, HOLDS, r.ratio(five), [
        r.within(five, over=20),
        r.within(five, over=500),
        memory_within(five, GB),
        memory_within(five, (five.stored or 0) + 100 * MB, "a byte per stored state + 100 MB"),
    ])


@group(needs_r=True)
def all_properties(bench: Bench) -> None:
    """Safety, liveness and bounds together."""
    bench.against_r("check mutex --agents 4 --cover 10 --engine exact", HOLDS, over=4)
    bench.against_r("check classic/majority4 --agents 101 --fairness global", HOLDS, over=4)


@group(needs_peers=True)
def lockout(bench: Bench) -> None:
    """Lockout freedom of Algorithm 1 at 4 agents and cover time 7, against SPIN."""
    arguments = as_the_peers(4, 7, properties="--property lockout_freedom")
    spin = baselines.spin_lockout(7)
    ours = bench.popcheck.run(arguments)
    bench.table.add(spin, HOLDS)
    bench.table.add(ours, HOLDS, speedup(ours, spin.seconds, "SPIN"), [faster(ours, spin.seconds, 50)])
    bench.table.require_states(STATES[7], ours)
    # Both must also find the lockout that a literal reading of switch() has.
    bench.table.add(baselines.spin_lockout(7, literal_switch=True), VIOLATED)
    bench.table.add(bench.popcheck.run(f"{arguments} -D switch_reloads=true"), VIOLATED)


@group(needs_peers=True)
def oppnet(bench: Bench) -> None:
    """Exclusion and lockout freedom of `oppnet` at 3 nodes, against SPIN's two runs together."""
    exclusion = baselines.spin_oppnet_exclusion(3)
    liveness = baselines.spin_oppnet_lockout(3)
    ours = bench.popcheck.run(
        "check oppnet --agents 3 --fairness weak --property exclusion --property lockout_freedom"
    )
    both = exclusion.seconds + liveness.seconds
    bench.table.add(exclusion, HOLDS)
    bench.table.add(liveness, HOLDS)
    bench.table.add(ours, HOLDS, speedup(ours, both, "SPIN"), [faster(ours, both, 2)])
    bench.table.require_states(exclusion.states, ours)


@group(needs_peers=True)
def no_cover_times(bench: Bench) -> None:
    """Invariants where configurations are the cost: Dijkstra's mutual exclusion against Rumur, and `oppnet`
    against SPIN."""
    rumur = baselines.rumur_dijkstra(4)
    one, two, pair = bench.popcheck.in_turns(DIJKSTRA, turns=3)
    bench.table.add(rumur, HOLDS)
    bench.table.add(two, HOLDS, speedup(two, rumur.seconds, "Rumur"),
                    [faster(two, rumur.seconds, 10), memory_within(two, GB)])
    bench.table.add(one, HOLDS, f"two threads are {speedup(two, one.seconds, 'one')}", [faster(two, one.seconds, 1.7)])
    bench.table.add(pair, HOLDS, f"{figure(2 * one.seconds / pair.seconds)}× the work of one in the same time")
    bench.table.require_states(33_288_512, rumur, one, two)

    spin = baselines.spin_oppnet_exclusion(3)
    ours = bench.popcheck.run("check oppnet --agents 3 --fairness weak --property exclusion")
    bench.table.add(spin, HOLDS)
    bench.table.add(ours, HOLDS, speedup(ours, spin.seconds, "SPIN"), [faster(ours, spin.seconds, 4)])
    bench.table.require_states(spin.states, ours)


@group(needs_r=True)
def ring(bench: Bench) -> None:
    """Liveness with no symmetry and a million initial configurations."""
    result = bench.popcheck.run("check ring.pop --agents 20 --fairness global")
    bench.table.add(result, HOLDS, bench.r.ratio(result),
                    [bench.r.within(result, over=30), memory_within(result, 100 * MB)])
    bench.table.require_states(2**20 - 1, result)


@group(needs_r=True)
def large_populations(bench: Bench) -> None:
    """Populations and cover times beyond the exact engine, with the engine left to popcheck."""
    ten = bench.popcheck.run(TEN_AGENTS)
    bench.table.add(ten, HOLDS, bench.r.ratio(ten), [bench.r.within(ten, over=6), memory_within(ten, GB)])
    eight = bench.popcheck.run("check mutex --agents 8 --cover 28")
    bounds = {entry["name"]: entry.get("bound", {}).get("upper") for entry in eight.json["properties"]}
    waiting = bounds.get("bounded_waiting")
    bench.table.add(eight, HOLDS, bench.r.ratio(eight), [
        bench.r.within(eight, over=16),
        Target(f"waiting bound ≤ 12 (it is {waiting})", waiting is not None and waiting <= 12),
    ])
    bench.against_r("check mutex --agents 4 --cover 40", HOLDS, over=30)


@group(needs_r=True)
def self_stabilization(bench: Bench) -> None:
    """All properties of Algorithm 1 from every configuration."""
    bench.against_r("check mutex --cover 3,11,11 --start any", VIOLATED, over=30)
    bench.against_r("check mutex --agents 4 --cover 12 --start any", HOLDS, over=10)
    bench.against_r("check mutex --agents 5 --cover 10 --start any", HOLDS, times=2)
    beyond_envelope = bench.popcheck.run("check mutex --cover 6,6,6,6 --start any -D relay=everyone")
    bench.table.add(beyond_envelope, HOLDS, bench.r.ratio(beyond_envelope))


@group(needs_r=True)
def views(bench: Bench) -> None:
    """Self-stabilization in the paper's sense, and safety of large populations, by views."""
    for arguments, over in (
        ("mutex --agents 8 --cover 28 --start any", 1),
        ("mutex --agents 6 --cover 30 --start any", 2),
        ("mutex --agents 10 --cover 45 --start any --property safety", 1),
        ("mutex --cover 10,30,30,30,30,30 -D base_sweeps=true --start any", 1),
        ("gme --agents 6 --cover 15 --start any --property safety --property lockout_freedom", 2),
        ("mutex --agents 12 --cover 132 --property safety", 8),
        ("mutex --agents 20 --cover 190 --property safety", 2),
    ):
        result = bench.against_r(f"check {arguments}", HOLDS, over=over, memory=4 * GB)
        bench.table.require(all(entry.get("by_configurations", True) for entry in result.json["properties"]),
                            f"{result.label}: something does not hold in the paper's sense")
    for variant in ("no_sweep", "no_request_timeout", "no_token_timeout"):
        bench.against_r(f"check variants/mutex_{variant} --agents 6 --cover 15 --start any", VIOLATED,
                        memory=4 * GB)


@group(needs_r=True)
def variants(bench: Bench) -> None:
    """Safety where no one state of the base station is a cut, or its states are too many to list."""
    five = "--agents 5 --cover 14"
    for arguments, times in (
        ("variants/mutex_clock_last --agents 7 --cover 24", 1),
        (f"variants/mutex_estimating {five}", 1),
        (f"variants/gme_clock_last -D max_estimate=28 {five}", 2),
        ("mutex --cover 15,15,20,25,30,30", 4),
        ("mutex --agents 16 --cover 240", 1),
    ):
        bench.against_r(f"check {arguments} {ANY}", HOLDS, times=times, memory=4 * GB)
    bench.against_r("check mutex --agents 32 --cover 992 --property safety", HOLDS, over=2, memory=4 * GB)


@group(needs_r=True, slow=True)
def open_variants(bench: Bench) -> None:
    """Safety from any start where no method has a verdict yet. Each is stopped at its target."""
    for model, times in (("mutex -D relay=everyone", 1), ("timeout_token", 2)):
        result = bench.popcheck.run(f"check {model} --agents 5 --cover 14 {ANY} {bench.limits(times)}")
        bench.table.add(result, None, bench.r.ratio(result), [Target("a verdict", result.verdict != INCONCLUSIVE)])


@group(needs_r=True, slow=True)
def changed_algorithms(bench: Bench) -> None:
    """Safety from any start of 50 small random changes to Algorithms 1 and 2. A run-time error is a verdict."""
    settled = []
    for mutant in mutants(50, seed=1):
        bench.popcheck.add_model(mutant.name, mutant.text)
        result = bench.popcheck.run(f"check {mutant.name} --agents 5 --cover 14 {ANY} {bench.limits(1)}")
        settled.append(result.verdict != INCONCLUSIVE)
        enough = Target(f"≥ 45 verdicts (there are {sum(settled)})", sum(settled) >= 45)
        bench.table.add(replace(result, label=f"{mutant.name}: `{mutant.change}`"), None, bench.r.ratio(result),
                        [enough] if len(settled) == 50 else [])


@group(needs_r=True)
def exact_times(bench: Bench) -> None:
    """Worst-case times, where the automaton of ages is too large."""
    for arguments, over, meetings in (("ring_rumour.pop --agents 8 --cover 16", 10, 59),
                                      ("ring_rumour.pop --agents 12 --cover 24", 1, 137),
                                      ("gathering.pop --cover 15,10,20,20,20 --property time", 4, 23)):
        result = bench.against_r(f"check {arguments}", HOLDS, over=over, memory=4 * GB)
        bound = result.json["properties"][0]["bound"]
        bench.table.require(bound["lower"] == bound["upper"] == meetings, f"{result.label}: it is not {meetings}")


@group(needs_r=True)
def proofs(bench: Bench) -> None:
    """Algorithms 1 and 2 for every population."""
    equal, unequal = "--where 'n >= 3 and cv_min == cv_max'", "--where 'n >= 3'"
    others = "--property one_token --property lockout_freedom"
    bench.against_r(f"prove mutex {equal} --property safety {others}", HOLDS, over=2)
    bench.against_r(f"prove mutex {equal} --start any --property safety", HOLDS)
    bench.against_r(f"prove mutex {equal} --start any {others}", HOLDS, times=4)
    bench.against_r(f"prove mutex {unequal} --property safety", HOLDS, times=2)
    bench.against_r(f"prove mutex {unequal} --start any --property safety", VIOLATED, times=2)
    bench.against_r(f"prove gme {equal} --property safety", HOLDS)


@group(needs_r=True)
def classic_proofs(bench: Bench) -> None:
    """The classic protocols for every population and input."""
    for model in ("leader_elimination", "broadcast", "epidemic", "majority4",
                  "approximate_majority --property consensus"):
        bench.against_r(f"prove classic/{model} {GLOBAL}", HOLDS, over=10)
    bench.against_r(f"prove classic/majority4 -D ties=true {GLOBAL}", VIOLATED, over=10)
    for model in ("flock -D threshold=20", "remainder -D modulus=20", "threshold -D most=20",
                  "succinct_flock -D threshold=1000000007"):
        bench.against_r(f"prove classic/{model} {GLOBAL}", HOLDS)


@group(needs_r=True, slow=True)
def largest_proofs(bench: Bench) -> None:
    """The largest of some thresholds and moduli that is proved in 10R, and the first that is not."""
    for model, sizes in (("flock -D threshold", (120, 140, 150)), ("remainder -D modulus", (400, 600, 800))):
        for size in sizes:
            result = bench.popcheck.run(f"prove classic/{model}={size} {GLOBAL} --timeout {10 * bench.r.seconds:.0f}s")
            bench.table.add(result, INCONCLUSIVE if result.verdict == INCONCLUSIVE else HOLDS, bench.r.ratio(result))
            if result.verdict != HOLDS:
                break


@group(needs_r=True)
def stabilization_time(bench: Bench) -> None:
    """The exact stabilization time of Algorithm 1."""
    for cover, times, over, meetings in (("4,4,4", 1, 20, 43), ("6,6,6", 1, 2, 88), ("6,6,6,6", 4, 1, 69)):
        result = bench.against_r(f"check mutex --cover {cover} --start any --stabilization-time {SAFETY}", HOLDS,
                                 times=times, over=over, memory=4 * GB)
        bench.table.require(result.json["stabilization_time"] == meetings, f"{result.label}: it is not {meetings}")


@group(needs_r=True)
def other_schedulers(bench: Bench) -> None:
    """The random scheduler, exactly and by simulation, and cover times on a ring."""
    run = bench.popcheck.run("simulate classic/leader_elimination --agents 10000 --fairness global --steps 100000000",
                             threads=1)
    millions = run.json["steps"] / run.seconds / 1e6
    bench.table.add(run, INCONCLUSIVE, f"{figure(millions)} million meetings a second",
                    [Target("≥ 10 million", millions >= 10)])
    bench.against_r("check classic/approximate_majority --agents 60 --fairness global --init lead==2 "
                    "--expected-time silent --property consensus", HOLDS, over=5, memory=4 * GB)
    bench.against_r("check ring_rumour.pop --agents 8 --cover 9", HOLDS, over=10, memory=4 * GB)


@group(needs_r=True)
def probabilities(bench: Bench) -> None:
    """Chances and expected times of chains that are large, stiff, or have inputs that need not be stored."""
    majority = "classic/approximate_majority --agents 250 --init 'lead == 20'"
    for arguments, verdict, over, time in (
        ("average_and_conquer.pop --agents 11 -D m=5 -D d=2 --init 'count(x | x.input) == 6' --expected-time done",
         HOLDS, 100, 78.8471562),
        ("two_clocks.pop --agents 3 --expected-time done", HOLDS, 10, 134980.841),
        ("slow_majority.pop --agents 31 --expected-time silent", HOLDS, 10, 3.99654509e32),
        ("classic/loose_leader --agents 5 -D s=16 --init safe --expected-time 'not one'", HOLDS, 2, 1.85798826e10),
        (f"{majority} --probability 'agreed(N)'", VIOLATED, 5, None),
        (f"{majority} --expected-time silent", VIOLATED, 5, 3075.18693),
    ):
        result = bench.against_r(f"check {arguments} {GLOBAL}", verdict, over=over)
        is_right = result.json["expected_time"] == time if time else result.json["probability"]["settled"]
        bench.table.require(is_right, f"{result.label}: its figure is missing or has changed")


@group(needs_r=True)
def graphs(bench: Bench) -> None:
    """Models on rings and stars, and on every connected graph."""
    bench.against_r("check classic/epidemic --graph ring --agents 30 --cover 2*pairs", HOLDS, over=50)
    bench.against_r(f"check classic/approximate_majority --graph star --agents 20 {GLOBAL}", VIOLATED, over=10)
    bench.against_r(f"sweep majority_on_any_graph.pop --agents 6 --graphs connected {GLOBAL}", HOLDS, over=4)
    bench.against_r(f"check leader_on_ring.pop --agents 8 --start any {GLOBAL}", HOLDS, over=4)
    bench.against_r(f"check colouring_on_ring.pop --agents 5 --start any {GLOBAL}", HOLDS, over=4)


@group()
def formulas(bench: Bench) -> None:
    """Nested formulas of four temporal operators, beside lockout freedom in the same system."""
    system = "check mutex --agents 6 --cover 15"
    plain = bench.popcheck.run(f"{system} --property lockout_freedom")
    bench.table.add(plain, HOLDS)
    for formula in (
        "all(x | (always eventually waiting(x)) implies (always eventually critical(x)))",
        "all(x | always (waiting(x) implies (waiting(x) until (critical(x) until eventually not critical(x)))))",
        "(always eventually some(x | waiting(x))) implies not some(x | eventually always critical(x))",
    ):
        result = bench.popcheck.run(f"{system} --ask '{formula}'")
        times = result.seconds / plain.seconds
        bench.table.add(result, HOLDS, f"{times:.2g}× as long", [Target("≤ 5× as long", times <= 5)])


@group(needs_r=True)
def counterexamples(bench: Bench) -> None:
    """Real executions that break a property, in populations too large to explore exactly."""
    for arguments in (
        "check mutex --agents 7 --cover 30 -D switch_reloads=true",
        "check gme --agents 6 --cover 20 -D advance_always=true --property lockout_freedom",
        "check mutex --agents 6 --cover 40 --design-for 3,3,3 --property safety",
    ):
        bench.against_r(arguments, VIOLATED, over=2)


@group(needs_r=True)
def impossibility(bench: Bench) -> None:
    """The construction of Theorem 2 on three protocols."""
    for model in ("mutex", "gme", "timeout_token"):
        bench.against_r(f"impossibility {model} --cover 3,3,3", CONSTRUCTED, over=6)


@group()
def threads(bench: Bench) -> None:
    """Two threads against one, in each engine."""
    for arguments in (as_the_peers(5, 10), as_the_peers(4, 16), f"{TEN_AGENTS} --engine envelope"):
        one, two, pair = bench.popcheck.in_turns(arguments)
        bench.table.add(one, HOLDS)
        bench.table.add(two, HOLDS, speedup(two, one.seconds, "one thread"), [faster(two, one.seconds, 1.6)])
        bench.table.add(pair, HOLDS, f"{figure(2 * one.seconds / pair.seconds)}× the work of one in the same time")
        bench.table.require(one.states == two.states, f"{two.label}: the count depends on the threads")


@group()
def sweeps(bench: Bench) -> None:
    """A sweep on two threads and on two ranks, and what it costs to hand out a case."""
    one, *others = bench.popcheck.on_threads_and_ranks("sweep mutex --agents 3 --cover 3..9 --start any", turns=3)
    times = [case["seconds"] for case in one.json["cases"]]
    bench.table.add(one, None, f"{len(times)} cases; the mean takes {duration(sum(times) / len(times))}, "
                    f"the longest {duration(max(times))}")
    for run in others:
        bench.table.add(run, one.verdict, speedup(run, one.seconds, "one thread"), [faster(run, one.seconds, 1.7)])
        bench.table.require(run.json["summary"] == one.json["summary"], f"{run.label}: the summary differs")
    # Two ranks have twice the time, and one of them gets its cases, about half of all, by message.
    for journal in (False, True):
        one, _, ranks = bench.popcheck.on_threads_and_ranks("sweep mutex --agents 2 --cover 1..30", 3, journal)
        cases = len(one.json["cases"])
        extra = (2 * ranks.json["seconds"] - one.json["seconds"]) / (cases / 2)
        bench.table.add(one, None, f"{duration(one.json['seconds'] / cases)} a case")
        bench.table.add(ranks, one.verdict, f"{duration(extra)} more for a case that is handed out; "
                        f"{duration(ranks.seconds - ranks.json['seconds'])} to start and end")


@group()
def growth(bench: Bench) -> None:
    """Time and memory per state in the exact engine, from cover time 8 to 14."""
    small = bench.popcheck.run(as_the_peers(4, 8))
    large = bench.popcheck.run(as_the_peers(4, 14))
    bench.table.add(small, HOLDS)
    bench.table.require_states(STATES[8], small)
    more_states = (large.states or 1) / (small.states or 1)
    time = large.seconds / small.seconds / more_states
    memory = large.peak_bytes / small.peak_bytes / more_states
    bench.table.add(large, HOLDS, f"per state, {figure(time)}× the time and {figure(memory)}× the memory",
                    [Target("≤ 1.5× the time", time <= 1.5), Target("≤ 1.5× the memory", memory <= 1.5)])


@group()
def latency(bench: Bench) -> None:
    """A small check, from the start of the process to its end."""
    result = bench.popcheck.run("check mutex --cover 4,4,4")
    bench.table.add(result, HOLDS, targets=[Target("< 50 ms", result.seconds < 0.05)])


@group()
def memory_limit(bench: Bench) -> None:
    """A check that does not fit in its memory limit stays near or below it, and exits 3."""
    # The first can be refused from an estimate. The second meets the limit during the search.
    for population in ("--agents 5 --cover 11", "--agents 4 --cover 16"):
        result = bench.popcheck.run(f"check mutex {population} --engine exact --memory 200M")
        bench.table.add(result, INCONCLUSIVE, targets=[Target("< 260 MB", result.peak_bytes < 260 * MB)])


@group()
def reductions(bench: Bench) -> None:
    """What symmetry and the envelope each contribute to safety of Algorithm 1."""
    plain = bench.popcheck.run(f"{as_the_peers(4, 10)} --no-symmetry")
    symmetric = bench.popcheck.run(as_the_peers(4, 10))
    envelope = as_the_peers(4, 10, "envelope")
    bench.table.add(plain, HOLDS)
    for result in (symmetric, bench.popcheck.run(f"{envelope} --no-symmetry"), bench.popcheck.run(envelope)):
        bench.table.add(result, HOLDS, speedup(result, plain.seconds, "with neither"))
    bench.table.require_states(STATES[10], plain, symmetric)
    # At 4 agents the envelope is so small that starting the process takes much of its time.
    larger = as_the_peers(6, 15, "envelope")
    without, reduced = bench.popcheck.run(f"{larger} --no-symmetry"), bench.popcheck.run(larger)
    bench.table.add(without, HOLDS)
    bench.table.add(reduced, HOLDS, speedup(reduced, without.seconds, "without symmetry"))


@group()
def libraries(bench: Bench) -> None:
    """Our own loops and tables, each beside what could replace it. These are processor times, on one thread."""
    program = bench.popcheck.companion("bench")
    for work, *makers in (("components", "lean_components", "Boost.Graph"), ("configurations", "Interner", "TBB"),
                          ("keys", "KeySet", "Interner", "TBB"), ("steps", "WordMap", "unordered_map"),
                          ("answers", "Memo", "unordered_map")):
        runs = [measure([str(program), work, maker], program.parent) for maker in makers]
        if any(run.status != 0 for run in runs):
            raise Failure(f"popcheck-bench failed on {work}")
        ours, *others = (Result(f"{work}: {maker}", "", float(run.output.split()[0]), run.peak_bytes, None)
                         for maker, run in zip(makers, runs))
        bench.table.add(ours, None)
        for other in others:
            bench.table.add(other, None, f"{figure(other.seconds / ours.seconds)}× the time of {makers[0]}")
        bench.table.require(len({run.output.split()[1] for run in runs}) == 1, f"{work}: the results differ")


@group(slow=True)
def largest_population(bench: Bench) -> None:
    """The most agents for which each engine settles Algorithm 1 in a minute, at the least cover time,
    and the first population that it does not."""
    for engine, properties in itertools.product(("exact", "envelope"), (f" {SAFETY}", "")):
        largest = None
        for agents in itertools.count(3):
            population = f"--agents {agents} --cover {agents * (agents - 1) // 2}"
            options = f"--engine {engine}{properties} --timeout 60s"
            result = bench.popcheck.run(f"check mutex {population} {options}")
            if result.verdict != HOLDS:
                break
            largest = result
        if largest:
            bench.table.add(largest, HOLDS)
        bench.table.add(result, INCONCLUSIVE)


GROUPS = [one for one in list(globals().values()) if isinstance(one, Group)]
