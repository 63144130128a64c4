// A loop that works between timed waits gives up the mutex in each, and one
// that only reads the clock between them is a plain wait.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <cstdio>
#include <pthread.h>
#include <sys/time.h>

struct Job {
  void finish() {
    pthread_mutex_lock(&mutex);
    is_done = true;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
  }
  void doze() {
    timeval now;
    gettimeofday(&now, nullptr);
    const timespec until{now.tv_sec + 1, 0};
    pthread_cond_timedwait(&changed, &mutex, &until);
  }
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
  bool is_done = false;
};

static void shows_progress() {
  Job job;
  Pool pool(1);
  pool.post([&] { job.finish(); });
  pthread_mutex_lock(&job.mutex);
  while (!job.is_done) {
    std::fflush(stdout);
    job.doze();
  }
  pthread_mutex_unlock(&job.mutex);
}

static void waits_in_a_task() {
  Job job;
  Pool pool(1);
  pool.post([&] {
    pool.post([&] { job.finish(); });
    pthread_mutex_lock(&job.mutex);
    while (!job.is_done)
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      job.doze();
    pthread_mutex_unlock(&job.mutex);
  });
}

int main() {
  FINISHES(shows_progress);
  HANGS(waits_in_a_task);
  return verdict();
}
