// Priority pool whose jobs are held in its own move-only function wrapper.
#pragma once
#include "gates.h"
#include <condition_variable>
#include <memory>
#include <mutex>
#include <queue>
#include <thread>
#include <utility>
#include <vector>

class UniqueJob {
  struct Concept { virtual ~Concept() = default; virtual void call() = 0; };
  template <class F> struct Model final : Concept {
    F f;
    explicit Model(F g) : f(std::move(g)) {}
    void call() override { f(); }
  };
  std::unique_ptr<Concept> self_;
public:
  UniqueJob() = default;
  template <class F> UniqueJob(F f) : self_(new Model<F>(std::move(f))) {}
  void operator()() { self_->call(); }
};
class PrioPool {
  struct Entry {
    int priority;
    long serial;
    mutable UniqueJob job;
    bool operator<(const Entry &o) const { return priority != o.priority ? priority < o.priority : serial > o.serial; }
  };
public:
  struct Options { unsigned threads = 2; const char *name = "pool"; };
  explicit PrioPool(const Options &o) : threads_(o.threads) {
    for (auto &t : threads_) t = std::thread([this] { UniqueJob j; while (next(j)) j(); });
  }
  ~PrioPool() {
    { std::scoped_lock l(mu_); done_ = true; }
    cv_.notify_all();
    for (auto &t : threads_) t.join();
  }
  void post(UniqueJob job, int priority = 0) {
    std::scoped_lock l(mu_);
    heap_.push(Entry{priority, serial_++, std::move(job)});
    cv_.notify_one();
  }
  int concurrency() const { return static_cast<int>(threads_.size()); }
private:
  bool next(UniqueJob &out) {
    std::unique_lock l(mu_);
    cv_.wait(l, [this] { return done_ || !heap_.empty(); });
    if (heap_.empty()) return false;
    out = std::move(heap_.top().job);
    heap_.pop();
    return true;
  }
  std::mutex mu_;
  std::condition_variable cv_;
  std::priority_queue<Entry> heap_;
  long serial_ = 0;
  bool done_ = false;
  std::vector<std::thread> threads_;
};
