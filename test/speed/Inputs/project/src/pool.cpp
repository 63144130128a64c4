#include "pool.h"

static void *work(void *pool) {
  static_cast<Pool *>(pool)->serve();
  return nullptr;
}

Pool::Pool(int threads) {
  for (int i = 0; i < threads; ++i) {
    pthread_t thread;
    pthread_create(&thread, nullptr, work, this);
  }
}

void Pool::submit(Job &job) {
  sem_init(&job.done, 0, 0);
  pthread_mutex_lock(&mutex_);
  queue_.push_back(&job);
  pthread_mutex_unlock(&mutex_);
  pthread_cond_signal(&wake_);
}

void Pool::serve() {
  for (;;) {
    pthread_mutex_lock(&mutex_);
    while (queue_.empty())
      pthread_cond_wait(&wake_, &mutex_);
    Job *job = queue_.front();
    queue_.pop_front();
    pthread_mutex_unlock(&mutex_);
    job->run();
    sem_post(&job->done);
  }
}
