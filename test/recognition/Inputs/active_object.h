// A CRTP active object: tell() and ask() run its member functions on its one thread.
#pragma once
#include <condition_variable>
#include <deque>
#include <functional>
#include <latch>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

template <class Self> class Active {
public:
  template <class... A> void tell(void (Self::*method)(A...), A... args) {
    mail([=, this] { (static_cast<Self *>(this)->*method)(args...); });
  }
  template <class R> R ask(R (Self::*method)()) {
    auto replied = std::make_shared<std::latch>(1);
    R reply{};
    mail([&reply, replied, method, this] { reply = (static_cast<Self *>(this)->*method)(); replied->count_down(); });
    replied->wait();
    return reply;
  }

private:
  void mail(std::function<void()> letter) {
    std::lock_guard lock(mutex_);
    letters_.push_back(std::move(letter));
    posted_.notify_one();
  }
  void live(std::stop_token stop) {
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [this] { return !letters_.empty(); })) {
      auto letter = std::move(letters_.front());
      letters_.pop_front();
      lock.unlock();
      letter();
      lock.lock();
    }
  }
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> letters_;
  std::jthread thread_{[this](std::stop_token stop) { live(stop); }};
};
