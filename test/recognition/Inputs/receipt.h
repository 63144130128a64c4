// A result that converts to its value, blocking on an atomic_flag until it is there.
#pragma once
#include <atomic>
#include <memory>

template <class T> class Receipt {
  struct Box { std::atomic_flag full; T value{}; };
  std::shared_ptr<Box> box_ = std::make_shared<Box>();

public:
  template <class Pool, class F> Receipt(Pool &pool, F fn) {
    pool.defer([box = box_, fn] {
      box->value = fn();
      box->full.test_and_set();
      box->full.notify_all();
    });
  }
  bool arrived() const { return box_->full.test(); }
  operator T() const {
    box_->full.wait(false);
    return box_->value;
  }
};
