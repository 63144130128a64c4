// `pooltidy dump --survey` on a library with a home-made pool.
// RUN: %pooltidy dump --survey %s -- > %t
// RUN: FileCheck %s < %t
#include <deque>
#include <pthread.h>
#include <semaphore.h>

class Pool {
public:
  Pool() { pthread_create(&thread_, nullptr, serve, this); }
  // CHECK:      thread at survey.cpp:[[@LINE-1]] in Pool::Pool
  // CHECK-NEXT:   runs Pool::serve

  using Job = void (*)();
  void post(Job job) {
    jobs_.push_back(job);
    pthread_cond_signal(&filled_);
  }

private:
  static void *serve(void *self);
  Job take();

  pthread_t thread_;
  pthread_mutex_t mutex_;
  pthread_cond_t filled_;
  std::deque<Job> jobs_;
};

static void print();

void request() {
  static Pool pool;
  pool.post(print);
  // CHECK:      queue Pool::jobs_
  // CHECK-NEXT:   submit at survey.cpp:[[@LINE-2]] in request
  // CHECK-NEXT:     task print
}

void *Pool::serve(void *self) {
  for (;;)
    // CHECK-DAG: lasts at survey.cpp:[[@LINE-1]] in Pool::serve
    static_cast<Pool *>(self)->take()();
}

Pool::Job Pool::take() {
  while (jobs_.empty())
    // CHECK-DAG: blocks at survey.cpp:[[@LINE-1]] in Pool::take
    // CHECK-DAG:   tests Pool::jobs_
    pthread_cond_wait(&filled_, &mutex_);
  Job job = jobs_.front();
  jobs_.pop_front();
  return job;
}

static sem_t paper;
static int pages;

static void print() {
  sem_wait(&paper);
  // CHECK-DAG: blocks at survey.cpp:[[@LINE-1]] in print
  ++pages;
}

// CHECK:      entry request
// CHECK:      group of {{[0-9]+}} of {{[0-9]+}} functions
// CHECK-NEXT:   starts Pool::serve

// RUN: FileCheck %s --check-prefix=SERVE < %t
// SERVE:      function Pool::serve, cost {{[0-9]+}}, may wait
// SERVE-NEXT:   calls Pool::take
// SERVE-NEXT:   calls print

// RUN: FileCheck %s --check-prefix=POST < %t
// POST:      function Pool::post, cost {{[0-9]+$}}
// POST-NEXT:   writes Pool::jobs_
