// A future for any executor: read it with *, or attach a continuation.
#pragma once
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

template <class T> class Eventual {
  struct Cell {
    std::mutex mutex;
    std::condition_variable filled;
    std::optional<T> value;
    std::function<void(T)> next;
  };
  std::shared_ptr<Cell> cell_ = std::make_shared<Cell>();

public:
  void resolve(T value) const {
    std::unique_lock lock(cell_->mutex);
    cell_->value = value;
    auto next = std::move(cell_->next);
    lock.unlock();
    cell_->filled.notify_all();
    if (next) next(value);
  }
  void then(std::function<void(T)> next) const {
    std::unique_lock lock(cell_->mutex);
    if (!cell_->value) { cell_->next = std::move(next); return; }
    lock.unlock();
    next(*cell_->value);
  }
  bool ready() const { std::lock_guard lock(cell_->mutex); return cell_->value.has_value(); }
  bool readyWithin(int ms) const {
    std::unique_lock lock(cell_->mutex);
    return cell_->filled.wait_for(lock, std::chrono::milliseconds(ms), [this] { return cell_->value.has_value(); });
  }
  T operator*() const {
    std::unique_lock lock(cell_->mutex);
    while (!cell_->value) cell_->filled.wait(lock);
    return *cell_->value;
  }
};

template <class Executor, class F> auto via(Executor &executor, F fn) {
  Eventual<decltype(fn())> result;
  executor.execute([result, fn] { result.resolve(fn()); });
  return result;
}
