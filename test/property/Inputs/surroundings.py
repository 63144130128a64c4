"""usage: surroundings.py SEED FOLDER

Puts a faulty program and its sound twin in each generated surrounding, and in
mixtures of them, and compares the findings with those of the bare program.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

from findings import ROOT, WARNING

INPUTS = ROOT / "test/checks/Inputs"

# A home-made pool and a modelled one. Each fault needs only one caller.
SUBJECT = """\
#include "acme.h"
#include <deque>
#include <pthread.h>
#include <semaphore.h>
namespace {
struct Job {
  virtual void run() = 0;
  sem_t done;
};
struct Crew {
  Crew() { pthread_create(&thread, nullptr, serve, this); }
  void post(Job &job) {
    sem_init(&job.done, 0, 0);
    pthread_mutex_lock(&mutex);
    jobs.push_back(&job);
    pthread_mutex_unlock(&mutex);
    pthread_cond_signal(&filled);
  }
  static void *serve(void *self) {
    for (Crew &crew = *static_cast<Crew *>(self);;) {
      pthread_mutex_lock(&crew.mutex);
      while (crew.jobs.empty())
        pthread_cond_wait(&crew.filled, &crew.mutex);
      Job *job = crew.jobs.front();
      crew.jobs.pop_front();
      pthread_mutex_unlock(&crew.mutex);
      job->run();
      sem_post(&job->done);
    }
  }
  pthread_t thread;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t filled = PTHREAD_COND_INITIALIZER;
  std::deque<Job *> jobs;
};
struct Part : Job {
  void run() override {}
};
struct Page : Job {
  explicit Page(Crew &helpers) : helpers(helpers) {}
  void run() override {
    Part part;
    helpers.post(part);
    sem_wait(&part.done);
  }
  Crew &helpers;
};
thread_local int current_user;
}
void audit(int user);
void subject() {
  Crew pages, parts;
  Page page(SOUND ? parts : pages);
  pages.post(page);

  acme::Pool players(SOUND ? 3 : 2);
  pthread_barrier_t start;
  pthread_barrier_init(&start, nullptr, 3);
  for (int i = 0; i < 3; ++i)
    players.submit([&] { pthread_barrier_wait(&start); });

  acme::Pool clerks(2);
  acme::Database database(SOUND ? 3 : 2);
  for (int user = 1; user < 9; ++user) {
    clerks.submit([&] {
      database.take();
      database.take();
      database.give_back();
      database.give_back();
    });
    clerks.submit([user] {
      current_user = user;
      audit(current_user);
      if (SOUND)
        current_user = 0;
    });
    clerks.submit([] { audit(current_user); });
  }
  sem_wait(&page.done);
}
"""

PRELUDE = """\
#include "acme.h"
extern "C" int rand();
extern "C" int pthread_create(unsigned long *, const void *, void *(*)(void *), void *);
static int tally;
"""


def chores(chance, count):
    """Statements that cost steps and matter to no pool."""
    shapes = ["tally += {};", "if (rand() > {}) ++tally;", "for (int i = 0; i < {}; ++i) tally ^= i;"]
    return " ".join(chance.choice(shapes).format(chance.randrange(2, 99)) for _ in range(count))


# Each surrounding is a file whose function `enter` calls `inner` once.
def long_start(chance):
    yield from (f"static void step{i}() {{ {chores(chance, 6)} }}" for i in range(100))
    for i in range(60):
        yield f"static void stage{i}() {{ {' '.join(f'step{chance.randrange(100)}();' for _ in range(60))} }}"
    yield f"void enter() {{ {' '.join(f'stage{i}();' for i in range(60))} inner(); }}"


def deep_chain(chance):
    depth = chance.randrange(40, 60)
    yield "static void level0() { inner(); }"
    yield from (f"static void level{i + 1}() {{ {chores(chance, 12)} level{i}(); }}" for i in range(depth))
    yield f"void enter() {{ level{depth}(); }}"


def virtual_dispatch(chance):
    count = chance.randrange(40, 80)
    chosen = chance.randrange(count)
    yield "namespace { struct Command { virtual void run() = 0; };"
    for i in range(count):
        yield f"struct C{i} : Command {{ void run() override {{ {chores(chance, 8)} {'inner();' * (i == chosen)} }} }};"
    yield "} static Command *parse(int word) { switch (word) {"
    yield from (f"case {i}: return new C{i};" for i in range(count))
    yield "} return nullptr; }"
    yield "void enter() { if (Command *command = parse(rand())) command->run(); }"


def callback_table(chance):
    count = chance.randrange(40, 80)
    chosen = chance.randrange(count)
    yield "namespace { struct Route { void (*handle)(); } routes[80]; }"
    yield from (f"static void on{i}() {{ {chores(chance, 8)} {'inner();' * (i == chosen)} }}" for i in range(count))
    yield "void enter() {"
    yield from (f"routes[{i}].handle = on{i};" for i in range(count))
    yield f"routes[rand() % {count}].handle(); }}"


def other_threads(chance):
    yield "static acme::Pool front(4), back(4);"
    for i in range(150):
        yield f"static void *background{i}(void *) {{ {chores(chance, 3)} return nullptr; }}"
        yield f"static void module{i}() {{ unsigned long id; pthread_create(&id, nullptr, background{i}, nullptr);"
        yield f"  front.submit([] {{ back.submit([] {{ {chores(chance, 2)} }}).wait(); }}); }}"
    yield f"void enter() {{ {' '.join(f'module{i}();' for i in range(150))} inner(); }}"


SURROUNDINGS = [long_start, deep_chain, virtual_dispatch, callback_table, other_threads]


def surround(chance, layers, has_main):
    """Returns the files of a program that reaches the subject through each layer."""
    files, inner = {"subject.cpp": SUBJECT}, "subject"
    for layer in layers:
        name = layer.__name__
        text = "\n".join(["void inner();", *layer(chance), ""])
        files[f"{name}.cpp"] = PRELUDE + text.replace("inner()", f"{inner}()").replace("enter()", f"{name}()")
        inner = name
    if has_main:
        files["main.cpp"] = f"void {inner}();\nint main() {{ {inner}(); }}\n"
    return files


def analyse(folder, files, is_sound, chance):
    """Returns the findings, with the files in a random order."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text.replace("SOUND", str(int(is_sound))))
    entries = [
        {"directory": str(folder), "file": name, "arguments": ["c++", "-std=c++20", f"-I{INPUTS}", "-c", name]}
        for name in chance.sample(sorted(files), len(files))
    ]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    done = subprocess.run(["pooltidy", "check", "-p", ".", "--config", INPUTS / "acme.yaml"],
                          cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"the analysis in {folder} is incomplete:\n{done.stdout}{done.stderr}")
    return sorted((Path(file).name, line, check) for file, line, _, check in WARNING.findall(done.stdout))


def main():
    chance, root = random.Random(int(sys.argv[1])), Path(sys.argv[2])
    plans = [([each], True) for each in SURROUNDINGS]
    plans += [(chance.sample(SURROUNDINGS, len(SURROUNDINGS)), True), (chance.sample(SURROUNDINGS, 3), False)]
    programs = [surround(chance, *plan) for plan in plans]
    different = 0
    for twin, is_sound in ("faulty", False), ("sound", True):
        expected = analyse(root / twin, surround(chance, [], True), is_sound, chance)
        print(f"{twin}:", *sorted(check for *_, check in expected))
        for number, files in enumerate(programs):
            folder = root / f"{twin}{number}"
            if (found := analyse(folder, files, is_sound, chance)) != expected:
                different += 1
                print(f"{folder} has {found}")
    print(f"{different} of {2 * len(programs)} programs differ")


main()
