// Only a job that finds the list empty is stored in its head, and each of the others is a task too.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <pthread.h>
#include <stdlib.h>

struct job { void (*run)(void); job *next; };
struct queue { pthread_mutex_t lock; pthread_cond_t more; job *head, *tail; };
static pthread_barrier_t line;

static void *serve(void *opaque) {
  queue *jobs = (queue *)opaque;
  for (;;) {
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->head)
      pthread_cond_wait(&jobs->more, &jobs->lock);
    job *next = jobs->head;
    if (!(jobs->head = next->next))
      jobs->tail = NULL;
    pthread_mutex_unlock(&jobs->lock);
    next->run();
    free(next);
  }
}

static void push(queue *jobs, void (*run)(void)) {
  job *added = (job *)calloc(1, sizeof *added);
  added->run = run;
  pthread_mutex_lock(&jobs->lock);
  if (jobs->tail)
    jobs->tail->next = added;
  else
    jobs->head = added;
  jobs->tail = added;
  pthread_cond_signal(&jobs->more);
  pthread_mutex_unlock(&jobs->lock);
}

static void runner(void) {
  pthread_barrier_wait(&line);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-barrier-starvation]
}

int main() {
  queue *jobs = (queue *)calloc(1, sizeof *jobs);
  pthread_t threads[2];
  pthread_barrier_init(&line, NULL, 3);
  for (pthread_t &thread : threads)
    pthread_create(&thread, NULL, serve, jobs);
  for (int i = 0; i < 3; ++i)
    push(jobs, runner);
  pthread_join(threads[0], NULL);
}
