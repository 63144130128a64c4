// Two connection pools: one opens links on demand up to a limit, one is a semaphore with a reserve.
#pragma once
#include "gates.h"
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <stdexcept>

struct Link { int send(const char *) { pauseMs(20); return 1; } };
class LinkCache {
public:
  explicit LinkCache(unsigned limit) : limit_(limit) {}
  std::shared_ptr<Link> get() {
    std::unique_lock<std::mutex> l(mu_);
    while (idle_.empty() && opened_ >= limit_) back_.wait(l);
    return lend();
  }
  std::shared_ptr<Link> getOrThrow() {
    std::unique_lock<std::mutex> l(mu_);
    if (idle_.empty() && opened_ >= limit_) throw std::runtime_error("too many links");
    return lend();
  }
private:
  std::shared_ptr<Link> lend() {
    Link *link;
    if (idle_.empty()) { link = new Link; ++opened_; }
    else { link = idle_.front().release(); idle_.pop_front(); }
    return std::shared_ptr<Link>(link, [this](Link *p) {
      std::lock_guard<std::mutex> l(mu_);
      idle_.emplace_back(p);
      back_.notify_one();
    });
  }
  std::mutex mu_;
  std::condition_variable back_;
  std::deque<std::unique_ptr<Link>> idle_;
  unsigned limit_, opened_ = 0;
};
class Slots {
public:
  Slots(int total, int reserved) : free_(total), reserved_(reserved) {}
  void enter(bool nested) {
    std::unique_lock<std::mutex> l(mu_);
    cv_.wait(l, [&] { return free_ > (nested ? 0 : reserved_); });
    --free_;
  }
  void leave() { std::lock_guard<std::mutex> l(mu_); ++free_; cv_.notify_all(); }
private:
  std::mutex mu_;
  std::condition_variable cv_;
  int free_, reserved_;
};
