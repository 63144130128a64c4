// Jobs stay on a list while threads take pieces of them. A thread that finds
// none sleeps, which is no wait of the job that it has last looked at.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

struct Job {
  virtual bool hasWork() const = 0;
  virtual void step(std::unique_lock<std::mutex> &lock) = 0;
  bool isFinished() const { return !hasWork() && active == 0; }
  Job *next = nullptr;
  int active = 0;
};

static std::mutex mutex;
static std::condition_variable changed;
static Job *jobs;
static bool closing;

struct Range : Job {
  Range(int end, std::function<void(int)> body) : end(end), body(body) {}
  bool hasWork() const override { return index < end; }
  void step(std::unique_lock<std::mutex> &lock) override {
    const int own = index++;
    lock.unlock();
    body(own);
  }
  int index = 0, end;
  std::function<void(int)> body;
};

static void workOrWait(std::unique_lock<std::mutex> &lock) {
  Job *job = jobs;
  while (job && !job->hasWork())
    job = job->next;
  if (job) {
    ++job->active;
    job->step(lock);
    lock.lock();
    --job->active;
    if (job->isFinished())
      changed.notify_all();
  } else {
    changed.wait(lock);
  }
}

static void forEach(int count, std::function<void(int)> body) {
  Range range(count, body);
  std::unique_lock lock(mutex);
  range.next = jobs;
  jobs = &range;
  changed.notify_all();
  while (!range.isFinished())
    workOrWait(lock);
  Job **link = &jobs;
  while (*link != &range)
    link = &(*link)->next;
  *link = range.next;
}

int main(int count, char **) {
  std::vector<std::jthread> workers;
  for (int i = 0; i < 2; ++i)
    workers.emplace_back([] {
      std::unique_lock lock(mutex);
      while (!closing)
        workOrWait(lock);
    });
  for (int round = 0; round < 4 * count; ++round)
    forEach(8, [](int) { forEach(8, [](int cell) { std::printf("%d", cell); }); });
  std::lock_guard lock(mutex);
  closing = true;
  changed.notify_all();
}
