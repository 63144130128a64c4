// A loop on libevent with a queue of its own: its callbacks and its queued work share one thread.
// RUN: %check_pooltidy %s

#include <event2/event.h>
#include <event2/http.h>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

class Loop {
public:
  Loop() : base(event_base_new()) {
    wake_ = event_new(base, -1, EV_PERSIST, [](evutil_socket_t, short, void *self) { static_cast<Loop *>(self)->drain(); }, this);
    event_add(wake_, nullptr);
  }
  void start() { thread_ = std::jthread([this] { event_base_dispatch(base); }); }
  void post(std::function<void()> work) {
    std::lock_guard lock(mutex_);
    pending_.push_back(std::move(work));
    event_active(wake_, 0, 0);
  }

  event_base *const base;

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

  event *wake_;
  std::mutex mutex_;
  std::vector<std::function<void()>> pending_;
  std::jthread thread_;
};

static void asksItsOwnLoop(evhttp_request *, void *loop) {
  std::promise<void> done;
  static_cast<Loop *>(loop)->post([&] { done.set_value(); });
  done.get_future().wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
}

static void asksAnotherLoop(evhttp_request *, void *loop) {
  std::promise<void> done;
  static_cast<Loop *>(loop)->post([&] { done.set_value(); });
  done.get_future().wait();
}

int main() {
  Loop front, api, storage;
  evhttp_set_gencb(evhttp_new(front.base), asksItsOwnLoop, &front);
  evhttp_set_gencb(evhttp_new(api.base), asksAnotherLoop, &storage);
  front.start();
  api.start();
  storage.start();
  front.post([] {});
  api.post([] {});
}
