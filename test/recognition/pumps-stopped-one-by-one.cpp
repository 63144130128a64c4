// Endless pumps from one line fill the pool. To stop them one after another is
// still a shutdown.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <atomic>
#include <semaphore>

class Service {
public:
  void start(Pool &pool) {
    pump_ = pool.submit([this] { pump(); });
  }
  void notify() { requests_.release(); }
  void stop() {
    stopping_ = true;
    requests_.release();
    pump_.get();
  }

private:
  void pump() {
    for (;;) {
      // CHECK: :[[@LINE-1]]:{{.*}} warning: tasks that run until shutdown can take every thread of 'pool' (3 threads) [pool-long-task]
      requests_.acquire();
      if (stopping_)
        return;
      ++served_;
    }
  }
  std::counting_semaphore<> requests_{0};
  std::atomic<bool> stopping_ = false;
  int served_ = 0;
  std::future<void> pump_;
};

int main() {
  Pool pool(3);
  Service services[3];
  for (Service &service : services)
    service.start(pool);
  services[0].notify();
  pool.submit([] {}).get();
  for (Service &service : services)
    service.stop();
}
