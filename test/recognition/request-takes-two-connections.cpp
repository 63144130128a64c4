// The workers take a connection for each request, and the request takes
// another. The finding names their pool, at the second.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/scenarios.h"
#include <latch>
#include <list>
#include <mutex>
#include <semaphore.h>
#include <thread>

struct Connection {
  int queries = 0;
};

class Database {
public:
  explicit Database(int size) {
    for (int i = 0; i < size; ++i)
      idle_.push_back(new Connection);
    sem_init(&free_, 0, size);
  }
  Connection *take() {
    sem_wait(&free_);
    std::lock_guard lock(mutex_);
    Connection *taken = idle_.front();
    idle_.pop_front();
    return taken;
  }
  void give(Connection *taken) {
    std::lock_guard lock(mutex_);
    idle_.push_back(taken);
    sem_post(&free_);
  }

private:
  sem_t free_;
  std::mutex mutex_;
  std::list<Connection *> idle_;
};
static Database database(2);
static std::latch answered(8);

struct Request {
  void process() {
    work();
    Connection *target = database.take();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'database' has 2 connections, {{.*}} [pool-undersized-connections]
    database.give(target);
    answered.count_down();
  }
};

static sem_t queued;
static std::mutex mutex;
static std::list<Request *> requests;

static void serve() {
  for (;;) {
    sem_wait(&queued);
    std::unique_lock lock(mutex);
    if (requests.empty())
      continue;
    Request *request = requests.front();
    requests.pop_front();
    lock.unlock();
    Connection *held = database.take();
    request->process();
    database.give(held);
  }
}

int main() {
  sem_init(&queued, 0, 0);
  std::thread(serve).detach();
  std::thread(serve).detach();
  for (int i = 0; i < 8; ++i) {
    std::lock_guard lock(mutex);
    requests.push_back(new Request);
    sem_post(&queued);
  }
  answered.wait();
}
