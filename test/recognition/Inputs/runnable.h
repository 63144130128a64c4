// Java-like service: raw Runnable pointers and Worker objects that each own a thread.
#pragma once
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

class Runnable {
public:
  virtual ~Runnable() {}
  virtual void run() = 0;
};
class ExecutorService {
  class Worker {
  public:
    explicit Worker(ExecutorService *owner) : owner_(owner) {}
    void start() { thread_ = std::thread(&Worker::loop, this); }
    void join() { thread_.join(); }
  private:
    void loop() { while (Runnable *r = owner_->next()) { r->run(); delete r; } }
    ExecutorService *owner_;
    std::thread thread_;
  };
public:
  void init(int count) {
    for (int i = 0; i < count; i++) { Worker *w = new Worker(this); workers_.push_back(w); w->start(); }
  }
  void execute(Runnable *r) { std::lock_guard<std::mutex> g(m_); pending_.push_back(r); cv_.notify_one(); }
  void shutdown() {
    for (size_t i = 0; i < workers_.size(); i++) execute(nullptr);
    for (Worker *w : workers_) { w->join(); delete w; }
    workers_.clear();
  }
private:
  Runnable *next() {
    std::unique_lock<std::mutex> g(m_);
    while (pending_.empty()) cv_.wait(g);
    Runnable *r = pending_.front();
    pending_.pop_front();
    return r;
  }
  std::mutex m_;
  std::condition_variable cv_;
  std::list<Runnable *> pending_;
  std::vector<Worker *> workers_;
};
