// A request runs the job that it carries, or else its own code, which queues a
// job and waits.
// RUN: %check_pooltidy %s --whole-program
// RUN: %hangs %s
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <semaphore.h>
#include <thread>

struct Request {
  void process();
  std::function<void()> job;
};

static std::promise<void> answered;
static sem_t queued;
static std::mutex mutex;
static std::list<Request *> requests;

static void append(Request *request) {
  std::lock_guard lock(mutex);
  requests.push_back(request);
  sem_post(&queued);
}

static void serve() {
  for (;;) {
    sem_wait(&queued);
    std::unique_lock lock(mutex);
    if (requests.empty())
      continue;
    Request *request = requests.front();
    requests.pop_front();
    lock.unlock();
    request->process();
  }
}

void Request::process() {
  if (job) {
    job();
    return;
  }
  std::promise<void> done;
  Request child;
  child.job = [&] { done.set_value(); };
  append(&child);
  done.get_future().wait();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  answered.set_value();
}

int main() {
  sem_init(&queued, 0, 0);
  std::thread(serve).detach();
  Request *slots = new Request[8];
  append(slots);
  answered.get_future().wait();
}
