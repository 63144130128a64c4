// Unbounded blocking channel.
#pragma once
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

template <class T> class Channel {
public:
  void push(T value) {
    std::lock_guard<std::mutex> g(m_);
    items_.push_back(std::move(value));
    cv_.notify_one();
  }
  bool pop(T &out) {
    std::unique_lock<std::mutex> g(m_);
    while (items_.empty() && !closed_) cv_.wait(g);
    if (items_.empty()) return false;
    out = std::move(items_.front());
    items_.pop_front();
    return true;
  }
  std::optional<T> tryPop() {
    std::lock_guard<std::mutex> g(m_);
    if (items_.empty()) return std::nullopt;
    std::optional<T> v(std::move(items_.front()));
    items_.pop_front();
    return v;
  }
  void close() {
    std::lock_guard<std::mutex> g(m_);
    closed_ = true;
    cv_.notify_all();
  }
private:
  std::mutex m_;
  std::condition_variable cv_;
  std::deque<T> items_;
  bool closed_ = false;
};
