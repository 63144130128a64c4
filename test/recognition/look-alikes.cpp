// Faults that real projects had, and sound code that looked much the same.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <algorithm>
#include <atomic>

struct Channel {
  virtual ~Channel() = default;
};

/// Lets the handlers that are under way finish before it goes.
struct Socket : Channel {
  explicit Socket(Pool &loop) : loop(loop) {}
  ~Socket() override { loop.submit([] {}).get(); }
  Pool &loop;
};

struct Hub {
  struct Entry {
    int id;
    std::unique_ptr<Channel> channel;
  };

  Hub() {
    for (int id : {1, 2})
      entries.push_back({id, std::make_unique<Socket>(loop)});
    loop.post([this] {
      work();
      std::lock_guard lock(mutex);
    });
  }

  auto find(int id) {
    return std::ranges::find(entries, at_run_time(id), &Entry::id);
  }

  std::mutex mutex;
  Pool loop{1};
  std::vector<Entry> entries;
};

void erased_under_the_lock() {
  Hub hub;
  std::lock_guard lock(hub.mutex);
  hub.entries.erase(hub.find(2));
  // CHECK: warning: '{{.*}}mutex' is held while waiting {{.*}} [pool-lock-across-wait]
}

void moved_out_and_then_erased() {
  Hub hub;
  std::unique_ptr<Channel> leaving;
  std::lock_guard lock(hub.mutex);
  const auto found = hub.find(2);
  leaving = std::move(found->channel);
  hub.entries.erase(found);
}

struct NoMutex {
  void lock() {}
  void unlock() {}
};

void lock_that_does_nothing() {
  NoMutex none;
  Pool pool(1);
  std::lock_guard lock(none);
  pool.submit([&] { std::lock_guard inner(none); }).get();
}

struct Scratch {
  const void *owner;
  int uses;
};

Scratch &scratch_of(const void *owner) {
  static thread_local std::deque<Scratch> all;
  for (Scratch &each : all)
    if (each.owner == owner)
      return each;
  all.push_back({owner, 0});
  return all.back();
}

void list_searched_by_owner() {
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] { require(scratch_of(&pool).owner == &pool); });
}

struct PerThread {
  struct {
    std::string text;
  } formatting;
};

PerThread &per_thread() {
  static thread_local PerThread *block;
  if (!block)
    block = new PerThread;
  return *block;
}

void scratch_in_a_block_made_on_demand() {
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([i] {
      std::string &text = per_thread().formatting.text;
      require(text.size() < 2);
      text = std::to_string(i);
    });
}

void flag_is_cleared_by_the_task() {
  std::atomic_flag closed;
  Pool pool(1);
  while (closed.test_and_set())
    std::this_thread::yield();
  pool.submit([&] {
        closed.clear();
        while (closed.test_and_set())
          std::this_thread::yield();
      })
      .get();
}

template <size_t Capacity> class Pipe {
public:
  void put(int item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return items_.size() < Capacity; });
    items_.push_back(item);
  }

  void drop_one() {
    std::lock_guard lock(mutex_);
    items_.pop_front();
    changed_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<int> items_;
};

void all_that_is_put_fits() {
  Pipe<5> pipe;
  Pool pool(1);
  pool.post([&] {
    for (int i = 0; i < 5; ++i)
      pipe.put(i);
  });
  pool.post([&] { pipe.drop_one(); });
}

void one_more_than_fits() {
  Pipe<4> pipe;
  Pool pool(1);
  pool.post([&] {
    for (int i = 0; i < 5; ++i)
      pipe.put(i);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) {{.*}} [pool-nested-wait]
  });
  pool.post([&] { pipe.drop_one(); });
}

int main() {
  HANGS(erased_under_the_lock);
  FINISHES(moved_out_and_then_erased);
  FINISHES(lock_that_does_nothing);
  FINISHES(list_searched_by_owner);
  FINISHES(scratch_in_a_block_made_on_demand);
  FINISHES(flag_is_cleared_by_the_task);
  FINISHES(all_that_is_put_fits);
  HANGS(one_more_than_fits);
  return verdict();
}
