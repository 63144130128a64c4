// The worker's test that its two cursors differ says nothing of idle workers.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <pthread.h>
#include <semaphore.h>

struct Job {
  virtual void run() = 0;
  sem_t done;
};

class Ring {
public:
  Ring() { pthread_create(&thread_, nullptr, serve, this); }
  void submit(Job &job) {
    sem_init(&job.done, 0, 0);
    pthread_mutex_lock(&mutex_);
    slots_[tail_++ % 64] = &job;
    pthread_mutex_unlock(&mutex_);
    pthread_cond_signal(&wake_);
  }

private:
  static void *serve(void *self) {
    for (Ring &ring = *static_cast<Ring *>(self);;) {
      pthread_mutex_lock(&ring.mutex_);
      while (ring.head_ == ring.tail_)
        pthread_cond_wait(&ring.wake_, &ring.mutex_);
      Job *job = ring.slots_[ring.head_++ % 64];
      pthread_mutex_unlock(&ring.mutex_);
      job->run();
      sem_post(&job->done);
    }
  }

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t wake_ = PTHREAD_COND_INITIALIZER;
  Job *slots_[64];
  int head_ = 0, tail_ = 0;
  pthread_t thread_;
};

struct Header : Job {
  void run() override {}
};

struct Page : Job {
  explicit Page(Ring &parts) : parts(parts) {}
  void run() override {
    Header header;
    parts.submit(header);
    sem_wait(&header.done);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'ring' (1 thread) waits for a task queued on the same pool
  }
  Ring &parts;
};

int main() {
  Ring ring;
  Page page(ring);
  ring.submit(page);
  sem_wait(&page.done);
}
