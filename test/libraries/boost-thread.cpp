// Boost.Thread's threads, futures and per-thread pointers, in a home-made pool.
// RUN: %check_pooltidy %s
// RUN: %check_pooltidy %s -- -DBOOST_THREAD_VERSION=3

#include <boost/thread.hpp>
#include <deque>

class Pool {
public:
  explicit Pool(int size) {
    for (int i = 0; i < size; ++i)
      threads.create_thread(boost::bind(&Pool::work, this));
  }
  ~Pool() {
    {
      boost::lock_guard<boost::mutex> lock(mutex);
      stopping = true;
    }
    changed.notify_all();
    threads.join_all();
  }
  void add(boost::function<void()> job) {
    boost::mutex::scoped_lock lock(mutex);
    jobs.push_back(job);
    changed.notify_one();
  }
  bool isWorker() { return threads.is_this_thread_in(); }

private:
  void work() {
    for (;;) {
      boost::unique_lock<boost::mutex> lock(mutex);
      while (jobs.empty() && !stopping)
        changed.wait(lock);
      if (jobs.empty())
        return;
      const boost::function<void()> job = jobs.front();
      jobs.pop_front();
      lock.unlock();
      job();
    }
  }
  boost::mutex mutex;
  boost::condition_variable changed;
  std::deque<boost::function<void()>> jobs;
  bool stopping = false;
  boost::thread_group threads;
};

static void futureBlocks() {
  Pool pool(1);
  pool.add([&] {
    boost::promise<int> answer;
    auto future = answer.get_future();
    pool.add([&] { answer.set_value(1); });
    future.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void timedWait() {
  boost::promise<int> answer;
  Pool pool(1);
  pool.add([&] {
    pool.add([&] { answer.set_value(1); });
    answer.get_future().wait_for(boost::chrono::milliseconds(10));
  });
}

static void inlineOnAWorker() {
  Pool pool(1);
  pool.add([&] {
    boost::promise<int> answer;
    if (pool.isWorker())
      answer.set_value(1);
    else
      pool.add([&] { answer.set_value(1); });
    answer.get_future().wait();
  });
}

static void ownThread() {
  Pool pool(1);
  pool.add([] {
    boost::thread helper([] {});
    helper.join();
  });
}

static void barrier() {
  boost::barrier meeting(3);
  Pool pool(2);
  for (int i = 0; i < 3; ++i)
    pool.add([&] {
      meeting.wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 3 tasks must meet here, but 'pool' has 2 threads [pool-barrier-starvation]
    });
}

// Clang rejects this release's basic_thread_pool.hpp, so it is declared here.
namespace boost::executors {
class basic_thread_pool {
public:
  basic_thread_pool(unsigned threads);
  void submit(boost::function<void()> closure);
  bool try_executing_one();
};
} // namespace boost::executors

static void basicThreadPool() {
  boost::executors::basic_thread_pool pool(1);
  pool.submit([&] {
    boost::promise<void> helped, starved;
    auto first = helped.get_future();
    pool.submit([&] { helped.set_value(); });
    while (!first.is_ready())
      pool.try_executing_one();
    pool.submit([&] { starved.set_value(); });
    starved.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static boost::thread_specific_ptr<int> user, tenant, buffer;
static bool granted;

static void pointerLeaks() {
  Pool pool(1);
  pool.add([] {
    user.reset(new int(1));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'user' keeps this task's value, and a later task on 'pool' can read it [pool-thread-local-leak]
    tenant.reset(new int(1));
    tenant.reset();
  });
  pool.add([] {
    granted = user.get();
    granted = tenant.get();
  });
}

static void pointerIsACache() {
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.add([] {
      if (!buffer.get())
        buffer.reset(new int(0));
    });
}

static Pool *shared;
static void makeShared() { shared = new Pool(1); }

static void madeOnce() {
  static boost::once_flag first, second;
  boost::call_once(first, makeShared);
  boost::call_once([] {}, second);
  shared->add([] {
    boost::promise<void> done;
    shared->add([&] { done.set_value(); });
    done.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'shared' (1 thread) waits for a task queued on the same pool
  });
}

int main() {
  madeOnce();
  futureBlocks();
  timedWait();
  inlineOnAWorker();
  ownThread();
  barrier();
  basicThreadPool();
  pointerLeaks();
  pointerIsACache();
}
