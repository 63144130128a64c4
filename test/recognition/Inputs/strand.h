// Runs its jobs one at a time, in order, on another executor.
#pragma once
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

template <class Executor> class Strand {
public:
  explicit Strand(Executor &ex) : ex_(ex) {}
  void post(std::function<void()> f) {
    std::lock_guard<std::mutex> l(s_->mu);
    s_->q.push_back(std::move(f));
    if (!std::exchange(s_->active, true)) ex_.post([s = s_] { drain(*s); });
  }
private:
  struct State { std::mutex mu; std::deque<std::function<void()>> q; bool active = false; };
  static void drain(State &s) {
    for (;;) {
      std::function<void()> f;
      {
        std::lock_guard<std::mutex> l(s.mu);
        if (s.q.empty()) { s.active = false; return; }
        f = std::move(s.q.front());
        s.q.pop_front();
      }
      f();
    }
  }
  Executor &ex_;
  std::shared_ptr<State> s_ = std::make_shared<State>();
};
