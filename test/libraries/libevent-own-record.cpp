// libevent's older calls fill in a record that the program allocates, and may clear.
// RUN: %check_pooltidy %s

#include <cstring>
#include <event.h>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

inline volatile int sink;
#define FOUR(x) x x x x

static void wipe(event *record) {
  FOUR(FOUR(FOUR(FOUR(sink = sink + 1;))))
  *record = {};
}

class Loop {
public:
  Loop() : base_(event_base_new()), wake_(new event), spare_(new event) {
    event_set(wake_, -1, EV_PERSIST, [](int, short, void *self) { static_cast<Loop *>(self)->drain(); }, this);
    event_base_set(base_, wake_);
    wipe(spare_);
    event_add(wake_, nullptr);
    thread_ = std::jthread([this] { event_base_dispatch(base_); });
  }
  void post(std::function<void()> work) {
    std::lock_guard lock(mutex_);
    pending_.push_back(std::move(work));
  }

private:
  void drain() {
    std::vector<std::function<void()>> batch;
    {
      std::lock_guard lock(mutex_);
      batch.swap(pending_);
    }
    for (auto &work : batch)
      work();
  }

  event_base *base_;
  event *wake_, *spare_;
  std::mutex mutex_;
  std::vector<std::function<void()>> pending_;
  std::jthread thread_;
};

int main() {
  Loop loop;
  loop.post([&] {
    std::promise<void> done;
    loop.post([&] { done.set_value(); });
    done.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
  });
}
