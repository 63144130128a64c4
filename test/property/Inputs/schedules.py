"""Generates small programs, tries every schedule of each, and compares the analyser.

usage: schedules.py SEED COUNT FOLDER

A program must have a finding exactly when some schedule deadlocks.
"""

import random
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from findings import findings


class Program(NamedTuple):
    """A task is (pool, steps). A step is ("submit", task), or one word: "wait" for
    the oldest child not yet awaited, "take", "give_back", "meet", or "lock" or
    "unlock" of the one mutex."""

    check: str
    threads: tuple
    groups: tuple  # (count, task): main submits that many, and waits for none.
    capacity: int = 0
    parties: int = 0
    then: tuple = ()  # What main does once it has submitted the groups.


def nested_waits(chance):
    threads = tuple(chance.randint(1, 4) for _ in range(chance.choice([1, 1, 2])))

    def task(depth):
        steps = (("submit", task(depth - 1)), "wait") if depth else ()
        return chance.randrange(len(threads)), steps

    return Program("pool-nested-wait", threads, ((chance.randint(1, 3), task(chance.randint(1, 3))),))


def connections(chance):
    threads = tuple(chance.randint(1, 3) for _ in range(chance.choice([1, 2])))
    groups = []
    for _ in range(chance.choice([1, 2])):
        held = chance.randint(1, 4)
        steps = ("take",) * held + ("give_back",) * held
        groups.append((chance.randint(1, 3), (chance.randrange(len(threads)), steps)))
    return Program("pool-undersized-connections", threads, tuple(groups), capacity=chance.randint(1, 7))


def meeting(chance):
    threads = tuple(chance.randint(1, 4) for _ in range(chance.choice([1, 2])))
    groups = tuple((chance.randint(1, 4), (pool, ("meet",))) for pool in range(len(threads)))
    return Program("pool-barrier-starvation", threads, groups, parties=sum(count for count, _ in groups))


def locks(chance):
    """Main, or a task with a pool to itself, locks the mutex and awaits a child on a shared pool."""
    threads = chance.randint(1, 3), chance.randint(1, 3), 1
    locking = "lock", "unlock"
    child = "submit", (0, chance.choice([locking, (), ()]))
    others = [("submit", (chance.choice([0, 0, 1]), locking))] * chance.randint(0, 3)
    holder = chance.choice([
        ("lock", child, "wait", "unlock"),
        ("lock", child, "unlock", "wait"),
        (child, "lock", "wait", "unlock"),
        (child, "wait", "lock", "unlock"),
        ("lock", child, *others, "wait", "unlock"),
    ])
    groups = ((chance.randint(0, 4), (chance.choice([0, 0, 0, 1]), locking)),)
    if chance.random() < 0.5:
        return Program("pool-lock-across-wait", threads, groups, then=holder)
    return Program("pool-lock-across-wait", threads, (*groups, (1, (2, holder))))


def can_deadlock(program):
    """Searches every state that first-in, first-out pools can reach."""
    tasks = []  # (pool, steps), with each child replaced by its index.

    def add(pool, steps, unawaited=()):
        flat, children = [("submit", add(*task)) for task in unawaited], []
        for step in steps:
            if step[0] == "submit":
                children.append(add(*step[1]))
                flat.append(("submit", children[-1]))
            else:
                flat.append((step, children.pop(0) if step == "wait" else None))
        tasks.append((pool, flat))
        return len(tasks) - 1

    main = add(None, program.then, [task for count, task in program.groups for _ in range(count)])
    not_started = -1

    def replaced(values, index, value):
        return (*values[:index], value, *values[index + 1:])

    def successors(done, queues):
        """done counts the steps that each task has taken."""
        def is_over(task):
            return done[task] == len(tasks[task][1])

        running = [task for task in range(len(tasks)) if done[task] != not_started and not is_over(task)]
        past = Counter(verb for task in running for verb, _ in tasks[task][1][:done[task]])
        arrived = sum(done[task] != not_started for task in range(main))
        for pool, queue in enumerate(queues):
            if queue and sum(tasks[task][0] == pool for task in running) < program.threads[pool]:
                yield replaced(done, queue[0], 0), replaced(queues, pool, queue[1:])
        for task in running:
            verb, child = tasks[task][1][done[task]]
            after = replaced(done, task, done[task] + 1)
            if verb == "submit":
                pool = tasks[child][0]
                yield after, replaced(queues, pool, (*queues[pool], child))
            elif (verb in ("give_back", "unlock") or (verb == "wait" and is_over(child))
                  or (verb == "take" and past["take"] - past["give_back"] < program.capacity)
                  or (verb == "lock" and past["lock"] == past["unlock"])
                  or (verb == "meet" and arrived == program.parties)):
                yield after, queues

    finished = tuple(len(steps) for _, steps in tasks)
    pending = [((not_started,) * main + (0,), ((),) * len(program.threads))]
    seen = set(pending)
    while pending:
        state = pending.pop()
        following = set(successors(*state))
        if not following and state[0] != finished:
            return True
        pending += following - seen
        seen |= following
    return False


def source(name, program):
    """The program as one line of C++, so that a finding's line names it."""
    calls = {"take": "db.take();", "give_back": "db.give_back();", "meet": "all.arrive_and_wait();",
             "lock": "state.lock();", "unlock": "state.unlock();"}

    def statements(steps):
        children = []
        for number, step in enumerate(steps):
            if step[0] == "submit":
                children.append(f"child{number}")
                yield f"auto {children[-1]} = {submit(*step[1])}"
            else:
                yield f"{children.pop(0)}.get();" if step == "wait" else calls[step]

    def submit(pool, steps):
        return f"pool{pool}.submit([&] {{ {' '.join(statements(steps))} }});"

    return " ".join([
        f"void {name}() {{",
        *([f"static Connections db({program.capacity});"] if program.capacity else []),
        *([f"static std::latch all({program.parties});"] if program.parties else []),
        "static std::mutex state;",
        *(f"static Pool pool{pool}({threads});" for pool, threads in enumerate(program.threads)),
        *(f"for (int i = 0; i < {count}; ++i) {submit(*task)}" for count, task in program.groups),
        *statements(program.then),
        "}"])


def main():
    chance, count, folder = random.Random(int(sys.argv[1])), int(sys.argv[2]), Path(sys.argv[3])
    kinds = [nested_waits, nested_waits, connections, connections, locks, locks, meeting]
    programs = [chance.choice(kinds)(chance) for _ in range(count)]
    top = ['#include "connections.h"', '#include "pool.h"', "#include <latch>"]
    lines = [source(f"program{number}", program) for number, program in enumerate(programs)]
    calls = " ".join(f"program{number}();" for number in range(count))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "programs.cpp").write_text("\n".join([*top, *lines, f"int main() {{ {calls} }}", ""]))

    reported = [set() for _ in programs]
    for file, line, message, check in findings(folder, ["programs.cpp"]):
        if file != "programs.cpp":
            sys.exit(f"a finding stands in {file}: {message}")
        reported[line - len(top) - 1].add(check)
    agreed = Counter()
    for program, line, checks in zip(programs, lines, reported):
        deadlocks = can_deadlock(program)
        if checks == ({program.check} if deadlocks else set()):
            agreed[program.check, "deadlock" if deadlocks else "finish"] += 1
        else:
            print("missed:" if deadlocks else "false alarm:", line)
    for (check, outcome), number in sorted(agreed.items()):
        print(f"{check}: {number} {outcome}")
    return agreed.total() != count


sys.exit(main())
