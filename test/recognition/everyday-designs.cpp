// Ordinary ways to build, size and find a pool, each faulty and sound.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "../checks/Inputs/connections.h"
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <array>
#include <atomic>
#include <list>
#include <map>
#include <stdexcept>
#include <utility>

struct Message {
  enum Kind { Page, Header } kind;
  std::promise<void> *done;
};

/// Its queue holds plain data, and its thread decides what to do.
class Renderer {
public:
  explicit Renderer(Renderer *parts = nullptr)
      : parts_(parts ? parts : this) {
    std::thread([this] { serve(); }).detach();
  }

  void ask(Message::Kind kind) {
    std::promise<void> done;
    std::future<void> reply = done.get_future();
    {
      std::lock_guard lock(mutex_);
      ring_[tail_] = {kind, &done};
      tail_ = (tail_ + 1) % ring_.size();
    }
    sent_.notify_one();
    reply.wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'alone' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  }

private:
  Message receive() {
    std::unique_lock lock(mutex_);
    sent_.wait(lock, [this] { return head_ != tail_; });
    const Message message = ring_[head_];
    head_ = (head_ + 1) % ring_.size();
    return message;
  }

  void serve() {
    for (;;) {
      const Message message = receive();
      if (message.kind == Message::Page)
        parts_->ask(Message::Header);
      std::promise<void>(std::move(*message.done)).set_value();
    }
  }

  Renderer *parts_;
  std::mutex mutex_;
  std::condition_variable sent_;
  std::array<Message, 16> ring_;
  unsigned head_ = 0, tail_ = 0;
};

void ring_asks_itself() {
  static Renderer alone;
  alone.ask(Message::Page);
}

void ring_asks_another() {
  static Renderer headers, pages(&headers);
  pages.ask(Message::Page);
}

class SpinLock {
public:
  void lock() {
    while (taken_.exchange(true, std::memory_order_acquire))
      std::this_thread::yield();
  }
  void unlock() { taken_.store(false, std::memory_order_release); }

private:
  std::atomic<bool> taken_ = false;
};

void spin_lock_is_no_wait_for_a_task() {
  SpinLock guard;
  int total = 0;
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&, i] {
      std::lock_guard lock(guard);
      total += i;
    });
}

void spin_lock_held_across_a_wait() {
  SpinLock guard;
  Pool pool(2);
  std::lock_guard lock(guard);
  pool.submit([&] { std::lock_guard inner(guard); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'guard' is held while waiting for a task on 'pool' that needs it [pool-lock-across-wait]
}

struct Limits {
  int threads;
  int connections;
};

Limits load_limits(int threads, int connections, int spare) {
  const Limits limits{at_run_time(threads), at_run_time(connections)};
  if (limits.connections < limits.threads + spare)
    throw std::invalid_argument("too few connections");
  return limits;
}

void loader_demands_too_little() {
  const Limits limits = load_limits(2, 2, 0);
  Connections db(limits.connections);
  Pool pool(limits.threads);
  for (int i = 0; i < at_run_time(4); ++i)
    pool.post([&] {
      Lease order(db);
      work();
      Lease audit(db);
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has {{.*}} [pool-undersized-connections]
    });
}

void loader_demands_enough() {
  const Limits limits = load_limits(2, 3, 1);
  Connections db(limits.connections);
  Pool pool(limits.threads);
  for (int i = 0; i < at_run_time(4); ++i)
    pool.post([&] {
      Lease order(db);
      work();
      Lease audit(db);
    });
}

void watch(const std::atomic<bool> &stopping) {
  while (!stopping)
    // CHECK: :[[@LINE-1]]:{{.*}} warning: tasks that run until shutdown can take every thread of 'narrow' {{.*}} [pool-long-task]
    work();
}

void no_thread_for_the_endless_loop() {
  std::atomic<bool> stopping = false;
  Pool narrow(at_run_time(1));
  narrow.post([&] { watch(stopping); });
  narrow.submit([] {}).get();
  stopping = true;
}

void one_thread_more_for_the_endless_loop() {
  std::atomic<bool> stopping = false;
  Pool pool(at_run_time(1) + 1);
  pool.post([&] { watch(stopping); });
  pool.submit([] {}).get();
  stopping = true;
}

Pool &helpers_of_the_process() {
  static Pool helpers(1);
  return helpers;
}

Pool &helpers_of_this_thread() {
  thread_local Pool helpers(1);
  return helpers;
}

void static_pool_is_the_same_on_its_worker() {
  auto outer = helpers_of_the_process().submit([] {
    helpers_of_the_process().submit([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'helpers' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  outer.get();
}

void thread_local_pool_is_another_on_its_worker() {
  auto outer = helpers_of_this_thread().submit(
      [] { helpers_of_this_thread().submit([] {}).get(); });
  outer.get();
}

/// Has no thread until it has a job.
class OnDemand {
public:
  explicit OnDemand(int threads) : threads_(threads) {}

  std::future<void> submit(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    if (!std::exchange(started_, true))
      for (int i = 0; i < threads_; ++i)
        std::thread([this] { serve(); }).detach();
    jobs_.emplace_back(std::move(job));
    queued_.notify_one();
    return jobs_.back().get_future();
  }

private:
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      queued_.wait(lock, [this] { return !jobs_.empty(); });
      std::packaged_task<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
    }
  }

  const int threads_;
  bool started_ = false;
  std::mutex mutex_;
  std::condition_variable queued_;
  std::deque<std::packaged_task<void()>> jobs_;
};

void threads_start_once_not_for_each_job() {
  static OnDemand pool(1);
  auto outer = pool.submit([] {
    pool.submit([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  outer.get();
}

void first_job_starts_a_thread_to_spare() {
  static OnDemand pool(2);
  pool.submit([] { pool.submit([] {}).get(); }).get();
}

enum class Lane { Compute, Disk };

class Lanes {
public:
  Lanes() {
    pools_[Lane::Compute] = std::make_unique<Pool>(1);
    pools_.emplace(Lane::Disk, std::make_unique<Pool>(1));
  }

  Pool &operator[](Lane lane) { return *pools_.at(lane); }

private:
  std::map<Lane, std::unique_ptr<Pool>> pools_;
};

void same_key_in_a_map_of_pools() {
  Lanes lanes;
  auto outer = lanes[Lane::Disk].submit([&] {
    lanes[Lane::Disk].submit([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on {{.*}} (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  outer.get();
}

void another_key_in_a_map_of_pools() {
  Lanes lanes;
  auto outer = lanes[Lane::Compute].submit(
      [&] { lanes[Lane::Disk].submit([] {}).get(); });
  outer.get();
}

struct Client {};

/// Owns the idle clients, and lends each behind a pointer that brings it back.
class Clients {
public:
  explicit Clients(int capacity) {
    for (int i = 0; i < capacity; ++i)
      idle_.push_back(std::make_unique<Client>());
  }

  std::shared_ptr<Client> lend() {
    std::unique_lock lock(mutex_);
    while (idle_.empty())
      returned_.wait(lock);
    Client *client = idle_.front().release();
    idle_.pop_front();
    return {client, [this](Client *done) {
              std::lock_guard lock(mutex_);
              idle_.emplace_back(done);
              returned_.notify_one();
            }};
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::list<std::unique_ptr<Client>> idle_;
};

void free_list_as_long_as_the_pool_is_wide() {
  Clients clients(2);
  Pool pool(2);
  for (int i = 0; i < 4; ++i)
    pool.post([&] {
      const auto source = clients.lend();
      work();
      const auto target = clients.lend();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'clients' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
    });
}

void free_list_with_one_more() {
  Clients clients(3);
  Pool pool(2);
  for (int i = 0; i < 4; ++i)
    pool.post([&] {
      const auto source = clients.lend();
      work();
      const auto target = clients.lend();
    });
}

int main() {
  HANGS(ring_asks_itself);
  FINISHES(ring_asks_another);
  FINISHES(spin_lock_is_no_wait_for_a_task);
  HANGS(spin_lock_held_across_a_wait);
  HANGS(loader_demands_too_little);
  FINISHES(loader_demands_enough);
  HANGS(no_thread_for_the_endless_loop);
  FINISHES(one_thread_more_for_the_endless_loop);
  HANGS(static_pool_is_the_same_on_its_worker);
  FINISHES(thread_local_pool_is_another_on_its_worker);
  HANGS(threads_start_once_not_for_each_job);
  FINISHES(first_job_starts_a_thread_to_spare);
  HANGS(same_key_in_a_map_of_pools);
  FINISHES(another_key_in_a_map_of_pools);
  HANGS(free_list_as_long_as_the_pool_is_wide);
  FINISHES(free_list_with_one_more);
  return verdict();
}
