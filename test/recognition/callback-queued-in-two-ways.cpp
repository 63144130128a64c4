// A callback is queued at once or on completion. Its wait is one fault, and
// gives one finding.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"

static Pool pool(1);

class Result {
public:
  void complete(bool found) {
    std::lock_guard lock(mutex_);
    ready_ = true;
    found_ = found;
    completed_.notify_all();
    for (auto &callback : callbacks_)
      pool.post([callback, found] { callback(found); });
    callbacks_.clear();
  }
  bool get() {
    std::unique_lock lock(mutex_);
    while (!ready_)
      completed_.wait(lock);
    return found_;
  }
  template <class Make> std::shared_ptr<Result> orElse(Make fallback) {
    auto either = std::make_shared<Result>();
    then([=](bool found) { either->complete(found || fallback()->get()); });
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
    return either;
  }

private:
  void then(std::function<void(bool)> callback) {
    std::lock_guard lock(mutex_);
    if (ready_)
      pool.post([callback, found = found_] { callback(found); });
    else
      callbacks_.push_back(callback);
  }
  std::mutex mutex_;
  std::condition_variable completed_;
  bool ready_ = false, found_ = false;
  std::vector<std::function<void(bool)>> callbacks_;
};

static std::shared_ptr<Result> lookUp(int key) {
  auto result = std::make_shared<Result>();
  pool.post([=] { result->complete(key == 2); });
  return result;
}

int main() {
  auto first = lookUp(1);
  first->orElse([] { return lookUp(2); })->get();
}
