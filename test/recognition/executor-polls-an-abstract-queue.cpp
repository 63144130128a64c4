// Each submit goes through the same two helpers, so only the line that calls them tells a chain of
// three different tasks from one task that repeats itself.
// RUN: %check_pooltidy --whole-program %s

#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

bool more();

struct Job {
  virtual ~Job() = default;
  virtual void run() = 0;
};

template <class T> struct Source {
  virtual ~Source() = default;
  virtual void push(T &&) = 0;
  virtual int pop(T &) = 0;
};

template <class T> struct Fifo : Source<T> {
  void push(T &&item) override {
    std::lock_guard lock(mutex);
    items.push_back(std::move(item));
  }
  int pop(T &item) override {
    std::lock_guard lock(mutex);
    if (items.empty())
      return -1;
    item = std::move(items.front());
    items.pop_front();
    return 0;
  }
  std::mutex mutex;
  std::deque<T> items;
};

class Executor {
public:
  Executor() : source(new Fifo<std::unique_ptr<Job>>) {
    for (int i = 0; i < 4; ++i)
      std::thread([this] { serve(); }).detach();
  }
  void execute(std::function<void()> work) {
    struct Adaptor : Job {
      explicit Adaptor(std::function<void()> work) : work(std::move(work)) {}
      void run() override { work(); }
      std::function<void()> work;
    };
    execute(std::unique_ptr<Job>(new Adaptor(std::move(work))));
  }
  void execute(std::unique_ptr<Job> &&job) { source->push(std::move(job)); }

private:
  void serve() {
    while (more()) {
      std::unique_ptr<Job> job;
      if (source->pop(job) == 0 && job)
        job->run();
    }
  }
  std::unique_ptr<Source<std::unique_ptr<Job>>> source;
};

static void handle(Executor &executor) {
  std::promise<int> parsed;
  executor.execute([&] { parsed.set_value(1); });
  parsed.get_future().get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'executor' (4 threads) {{.*}} [pool-nested-wait]
}

int main() {
  Executor executor;
  executor.execute([&] {
    while (more())
      executor.execute([&] { handle(executor); });
  });
  while (more())
    ;
}
