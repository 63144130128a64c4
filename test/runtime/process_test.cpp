// A pool among modules, forks, CPUs and the people who operate it.

#include "support.h"

#include <algorithm>
#include <set>

#include <dlfcn.h>
#include <link.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static_assert(
    sizeof(detail::elf_segment) == sizeof(ElfW(Phdr)) &&
    offsetof(detail::elf_segment, address) == offsetof(ElfW(Phdr), p_vaddr) &&
    offsetof(detail::elf_segment, size) == offsetof(ElfW(Phdr), p_memsz) &&
    offsetof(detail::elf_module, count) == offsetof(dl_phdr_info, dlpi_phnum));

template <class Function> static Function *from_module(const char *name) {
  static void *const module = dlopen(TEST_MODULE, RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<Function *>(dlsym(module, name));
}

TEST(Module, WakesAndIsWokenByTheProgram) {
  resource_pool<int> db(1, [] { return 1; });
  thread_pool pool(1);
  future<int> result;
  from_module<void(thread_pool &, future<int> &, int (*)())>("start")(
      pool, result, [] { return let_others_sleep(), 1; });
  EXPECT_EQ(result.get(), 1);
  pool.post([held = db.acquire()] { let_others_sleep(); });
  EXPECT_EQ(from_module<int(resource_pool<int> &)>("query")(db), 1);
}

TEST(Module, KnowsTheProgramsWorkersAndTaskLocals) {
  static task_local<int> number;
  thread_pool pool(1);
  const auto nest = from_module<int(thread_pool &, bool)>("nest");
  EXPECT_EQ(pool.submit(nest, std::ref(pool), true).get(), 1);
  EXPECT_THROW(pool.submit(nest, std::ref(pool), false).get(),
               starvation_error);
  const auto scope = number.set(7);
  EXPECT_EQ(from_module<int(const task_local<int> &)>("look_up")(number), 7);
}

// In a new process, where the module is the first to use the runtime.
TEST(ModuleDeathTest, MayBeClosedAfterMakingWhatAllShare) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    void *module = dlopen(TEST_MODULE, RTLD_NOW | RTLD_LOCAL);
    std::thread(reinterpret_cast<void (*)()>(dlsym(module, "work_alone")))
        .join();
    dlclose(module);
    thread_pool pool(1);
    const auto nest = [&] { pool.submit([] {}).get(); };
    _exit(starvation_of([&] { pool.submit(nest).get(); }).empty());
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST(Fork, TheChildInheritsNoSleeperAndCanMakeAPool) {
  if (sanitized)
    GTEST_SKIP() << "sanitizers cannot start threads after such a fork";
  thread_pool slow(1), front(3);
  gate busy(slow);
  for (int i = 0; i < 2; ++i)
    front.post([&] { slow.submit([] {}).get(); });
  EXPECT_TRUE(eventually([&] { return front.activity().blocked == 2; }));
  const auto status_of_child = [&] {
    const pid_t child = fork();
    if (child == 0) {
      thread_pool fresh(3);
      const std::string dump =
          fresh.submit([] { return let_others_sleep(), describe_waits(); })
              .get();
      _exit(contains(dump, "a worker of") ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
  };
  EXPECT_EQ(status_of_child(), 0);
  EXPECT_EQ(front.submit(status_of_child).get(), 0);
}

TEST(Operations, WorkersAreNamedAndStartWithTheHook) {
  std::mutex mutex;
  std::set<std::string> started;
  const auto note = [&](std::size_t index) {
    char name[16] = {};
    pthread_getname_np(pthread_self(), name, sizeof name);
    const std::lock_guard lock(mutex);
    started.insert(std::to_string(index) + ' ' + name);
  };
  thread_pool(2, {.name = "render", .on_start = note}).shutdown();
  thread_pool(1, {.name = "a-very-long-pool-name", .on_start = note})
      .shutdown();
  thread_pool(1, {.on_start = note}).shutdown();
  EXPECT_EQ(started,
            (std::set<std::string>{"0 render-0", "1 render-1",
                                   "0 a-very-long-p-0", "0 pooltidy-0"}));
}

TEST(Operations, ANewWorkerTakesNeitherCpusNorSignalsFromItsSubmitter) {
  const auto setting = [] {
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    sigset_t signals;
    pthread_sigmask(SIG_BLOCK, nullptr, &signals);
    return std::tuple(CPU_COUNT(&cpus), sigismember(&signals, SIGUSR1),
                      prctl(PR_GET_TIMERSLACK));
  };
  thread_pool pool(cached{2});
  const gate busy(pool);
  const auto expected = setting();
  std::thread([&] {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    sched_setaffinity(0, sizeof one, &one);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    detail::wake_this_thread_punctually();
    EXPECT_EQ(pool.submit(setting).get(), expected);
  }).join();
}

TEST(Operations, CountsAndTheDumpShowWhoWaitsForWhom) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(2, {.name = "server"});
  auto held = db.acquire();
  gate busy(pool);
  pool.post([&] { (void)db.acquire(); });
  for (int i = 0; i < 3; ++i)
    pool.post([] {});
  EXPECT_TRUE(eventually([&] { return pool.activity().blocked == 1; }));
  EXPECT_EQ(pool.activity().running, 1u);
  EXPECT_EQ(pool.activity().queued, 3u);
  const std::string dump = describe_waits();
  EXPECT_EQ(std::ranges::count(dump, '\n'), 1) << dump;
  EXPECT_TRUE(contains(dump, ": a worker of 'server' (2 threads) waits at "));
  EXPECT_TRUE(
      dump.ends_with("held up by thread " + std::to_string(gettid()) + '\n'))
      << dump;
  held.release();
  busy.open();
  pool.wait_idle();
  const auto [queued, running, blocked] = pool.activity();
  EXPECT_EQ(queued + running + blocked, 0u);
  EXPECT_EQ(describe_waits(), "");
}

TEST(Operations, GoingToSleepLooksAtNoUnrelatedSleeper) {
  struct counted final : detail::condition {
    counted() : condition(this) {}
    bool ready() const noexcept override { return ++looks, over; }
    bool blocked_by(detail::stuck_threads &) const override { return false; }
    std::string describe() const override { return ""; }

    mutable std::atomic<int> looks = 0;
    std::atomic<bool> over = false;
  } unrelated;
  thread_pool sleepers(1), front(1), back(1);
  sleepers.post([&] { detail::waits().sleep(unrelated, {}); });
  EXPECT_TRUE(eventually([&] { return sleepers.activity().blocked == 1; }));
  detail::waits().await_search();
  const int before = unrelated.looks;
  front.submit([&] { back.submit(let_others_sleep).get(); }).get();
  EXPECT_EQ(unrelated.looks, before);
  unrelated.over = true;
  detail::waits().wake(&unrelated);
}
