"""CPU time and peak memory of `tenure check` beside the compiler's parser and other checkers."""
import argparse
import functools
import os
import pickle
import shutil
from collections.abc import Callable

from bench import corpus
from bench.checkers import PARSER, Outcome, Peer, add_peers_option, peer_named, run_tenure
from bench.corpus import Project, Unit
from bench.measure import Row, measure, progress, scratch

# A run that takes longer than this is steady enough to stand alone.
REPEAT_BELOW_SECONDS = 20


def interleaved(contenders: list[Callable[[], Outcome]], runs: int) -> list[list[Outcome]]:
    outcomes = [[contender()] for contender in contenders]
    for _ in range(runs - 1):
        for contender, so_far in zip(contenders, outcomes):
            if so_far[0].cpu_seconds < REPEAT_BELOW_SECONDS:
                so_far.append(contender())
    return outcomes


def run_peer(peer: Peer, project: Project, reuse: bool) -> Outcome:
    """The analysers take many minutes, so their last result is kept. The parser always runs."""
    saved = scratch("peer-results") / f"{project.name} {peer.label}.pickle"
    if reuse and peer.program != PARSER and saved.exists():
        outcome: Outcome = pickle.loads(saved.read_bytes())
    else:
        outcome = peer.check(project.units())
        saved.write_bytes(pickle.dumps(outcome))
    return outcome


def beside_peers(project: Project, peers: list[Peer], options: argparse.Namespace) -> list[Row]:
    progress(f"check: {project.name}")
    contenders: list[Callable[[], Outcome]] = [lambda: run_tenure(project.database)]
    contenders += [functools.partial(run_peer, peer, project, options.reuse) for peer in peers]
    ours, *theirs = [min(outcomes, key=lambda outcome: outcome.cpu_seconds)
                     for outcomes in interleaved(contenders, options.runs)]
    return [{"case": project.name, "peer": peer.label,
             "speedup": other.cpu_seconds / ours.cpu_seconds,
             "cpu_s": ours.cpu_seconds, "peer_cpu_s": other.cpu_seconds,
             "peak_mb": ours.peak_bytes >> 20, "peer_peak_mb": other.peak_bytes >> 20,
             "files": len(project.units()), "functions": ours.functions, "skipped": ours.skipped,
             "findings": len(ours.findings), "peer_findings": len(set(other.findings)),
             "peer_failed_files": other.skipped} for peer, other in zip(peers, theirs)]


def on_two_cores(project: Project, runs: int) -> Row:
    progress(f"check: {project.name}, one core and two")
    outcomes = interleaved([functools.partial(run_tenure, project.database, "-j", jobs)
                            for jobs in "12"], runs)
    one, two = [min(outcome.wall_seconds for outcome in series) for series in outcomes]
    return {"case": f"{project.name}, two cores", "peer": "tenure -j 1", "speedup": one / two,
            "wall_s": two, "peer_wall_s": one}


def amalgamation() -> Project:
    """SQLite as the single file that most of its users compile."""
    sqlite = corpus.prepare("sqlite")
    project = Project("amalgamation", sqlite.folder.with_name("amalgamation"))
    if not project.database.exists():
        # Making the file rewrites generated sources, so that is done in a copy.
        shutil.rmtree(project.folder, ignore_errors=True)
        shutil.copytree(sqlite.source, project.source, symlinks=True)
        measure(["make", "sqlite3.c", f"TOP={project.source}"], cwd=project.source)
        project.write_database([Unit(project.source, project.source / "sqlite3.c", ())])
    return project


def run(arguments: list[str]) -> list[Row]:
    parser = argparse.ArgumentParser(prog="./x bench check", description=__doc__)
    corpus.add_projects_option(parser, "core")
    add_peers_option(parser, "parse,clang,gcc")
    parser.add_argument("--only", choices=["projects", "amalgamation", "cores", "postgresql"],
                        action="append", help="the parts to run (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--reuse", action="store_true", help="keep the analysers' last results")
    options = parser.parse_args(arguments)

    def wanted(part: str) -> bool:
        return not options.only or part in options.only

    rows = []
    if wanted("projects"):
        for name in options.projects:
            rows += beside_peers(corpus.prepare(name), options.peers, options)
    if wanted("amalgamation"):
        rows += beside_peers(amalgamation(), [peer_named("parse")], options)
    if wanted("postgresql"):
        rows += beside_peers(corpus.prepare("postgresql"), [peer_named("parse")], options)
    if wanted("cores") and len(os.sched_getaffinity(0)) > 1:
        rows += [on_two_cores(corpus.prepare(name), options.runs) for name in options.projects]
    return rows
