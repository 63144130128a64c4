// A framework calls one hook to make the pool, and others that use it. The jobs
// are plain functions, and all go through one line.
// RUN: not pooltidy check %s -- -std=c++20 | FileCheck %s

#include <deque>
#include <memory>
#include <mutex>
#include <semaphore>
#include <thread>

struct Job {
  void (*run)();
  std::binary_semaphore *done;
};

struct Workers {
  Workers() {
    std::thread([this] {
      for (;;) {
        queued.acquire();
        std::unique_lock lock(mutex);
        const Job job = jobs.front();
        jobs.pop_front();
        lock.unlock();
        job.run();
        job.done->release();
      }
    }).detach();
  }

  std::mutex mutex;
  std::deque<Job> jobs;
  std::counting_semaphore<> queued{0};
};

static std::unique_ptr<Workers> workers;

static void perform(const Job &wanted) {
  if (!workers)
    return;
  std::binary_semaphore done(0);
  {
    std::lock_guard lock(workers->mutex);
    workers->jobs.push_back({wanted.run, &done});
  }
  workers->queued.release();
  done.acquire();
}

static void fetch() {}
static void copy() { perform({fetch}); }
// CHECK: warning: task on 'workers' (1 thread) waits for a task queued on the same pool [pool-nested-wait]

static void on_read() { perform({fetch}); }
static void on_rename() { perform({copy}); }
static void on_start() {
  if (workers)
    return;
  workers = std::make_unique<Workers>();
}

struct Hooks {
  void (*read)(), (*rename)(), (*start)();
};
void mount(const Hooks *);

int main() {
  static const Hooks hooks{on_read, on_rename, on_start};
  mount(&hooks);
}
