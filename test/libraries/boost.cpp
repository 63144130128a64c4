// Boost's queues, containers and scope guards, and moodycamel's queue.
// RUN: %check_pooltidy %s

#include "../checks/Inputs/pool.h"
#include <boost/circular_buffer.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/lockfree/queue.hpp>
#include <boost/range/algorithm/for_each.hpp>
#include <boost/scope_exit.hpp>
#include <boost/signals2/signal.hpp>
#include <boost/thread/concurrent_queues/sync_queue.hpp>

using Job = std::function<void()>;

static void lockFreeQueue() {
  boost::lockfree::queue<Job *> jobs(16);
  std::thread worker([&] {
    for (;;)
      if (!jobs.consume_one([](Job *job) { (*job)(); }))
        std::this_thread::yield();
  });
  jobs.push(new Job([&] {
    std::promise<void> done;
    jobs.push(new Job([&] { done.set_value(); }));
    done.get_future().get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
  }));
  worker.join();
}

static void synchronisedQueue() {
  boost::sync_queue<Job> jobs;
  std::thread worker([&] {
    for (;;)
      jobs.pull()();
  });
  jobs.push([&] {
    std::promise<void> done;
    jobs.push([&] { done.set_value(); });
    done.get_future().get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
  });
  worker.join();
}

static void channelOfNumbers() {
  boost::sync_queue<int> replies;
  Pool pool(1);
  pool.post([&] {
    pool.post([&] { replies.push(1); });
    replies.pull();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void containers() {
  Pool pool(1);
  pool.post([&] {
    boost::container::small_vector<std::shared_future<void>, 4> parts;
    parts.push_back(pool.submit([] {}).share());
    boost::circular_buffer<std::shared_future<void>> recent(2);
    recent.push_back(parts.front());
    boost::for_each(recent, [](auto &each) { each.get(); });
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void scopeGuard() {
  static thread_local int user;
  static std::atomic<int> total;
  Pool pool(1);
  for (int id : {7, 0})
    pool.post([id] {
      total += user;
      user = id;
      BOOST_SCOPE_EXIT_ALL(&) { user = 0; };
    });
}

namespace moodycamel {
template <class T> struct BlockingConcurrentQueue {
  BlockingConcurrentQueue();
  bool enqueue(T &&);
  template <class U> void wait_dequeue(U &);
};
} // namespace moodycamel

static void slotRunsInTheSignallingTask() {
  boost::signals2::signal<void()> changed;
  Pool pool(1);
  changed.connect([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  pool.post([&] { changed(); });
}

static void blockingQueue() {
  moodycamel::BlockingConcurrentQueue<Job> jobs;
  std::thread worker([&] {
    for (Job job;;) {
      jobs.wait_dequeue(job);
      job();
    }
  });
  jobs.enqueue([&] {
    std::promise<void> done;
    jobs.enqueue([&] { done.set_value(); });
    done.get_future().get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
  });
  worker.join();
}

int main() {
  lockFreeQueue();
  synchronisedQueue();
  channelOfNumbers();
  containers();
  scopeGuard();
  slotRunsInTheSignallingTask();
  blockingQueue();
}
