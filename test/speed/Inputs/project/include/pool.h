// A pool and an event on POSIX threads, which parse in no time.
#pragma once
#include <deque>
#include <pthread.h>
#include <semaphore.h>

struct Job {
  virtual void run() = 0;
  sem_t done;
};

class Pool {
public:
  explicit Pool(int threads);
  void submit(Job &job);
  void serve();

private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t wake_ = PTHREAD_COND_INITIALIZER;
  std::deque<Job *> queue_;
};
