// Workers that drain a separate channel.
#pragma once
#include "channel.h"
#include "signals.h"
#include <functional>
#include <thread>
#include <utility>
#include <vector>

class Crew {
public:
  using Job = std::function<void()>;
  explicit Crew(unsigned hands) {
    while (hands_.size() < hands) hands_.emplace_back(&Crew::work, this);
  }
  ~Crew() { jobs_.close(); for (auto &t : hands_) t.join(); }
  void give(Job job) { jobs_.push(std::move(job)); }
  template <class F> auto ask(F f) {
    Later<decltype(f())> answer;
    give([answer, f]() mutable { answer.fill(f()); });
    return answer;
  }
  bool lendAHand() {
    if (auto job = jobs_.tryPop()) { (*job)(); return true; }
    return false;
  }
  bool isMember() const { return current_ == this; }
  unsigned hands() const { return hands_.size(); }
private:
  void work() { current_ = this; Job job; while (jobs_.pop(job)) job(); }
  static inline thread_local const Crew *current_ = nullptr;
  Channel<Job> jobs_;
  std::vector<std::thread> hands_;
};
