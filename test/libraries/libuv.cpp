// libuv's one pool of four threads, and the loop that runs completions and handles.
// RUN: %check_pooltidy %s

#include <uv.h>

static uv_sem_t done;

static void itemsWaitForAnItem() {
  static uv_work_t parents[4], child;
  uv_sem_init(&done, 0);
  for (uv_work_t &parent : parents)
    uv_queue_work(uv_default_loop(), &parent, [](uv_work_t *) {
      uv_queue_work(uv_default_loop(), &child, [](uv_work_t *) { uv_sem_post(&done); }, nullptr);
      uv_sem_wait(&done);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
    }, nullptr);
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}

static void completionRunsOnTheLoop() {
  static thread_local int user;
  static int seen;
  static uv_work_t request;
  uv_queue_work(uv_default_loop(), &request, [](uv_work_t *) { user = seen + 1; },
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-thread-local-lost]
                [](uv_work_t *, int) { seen = user; });
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}

static void timerWaitsForItsLoop() {
  static uv_loop_t loop;
  static uv_timer_t timer;
  static uv_async_t wake;
  static uv_sem_t woken;
  uv_loop_init(&loop);
  uv_sem_init(&woken, 0);
  wake.data = &woken;
  uv_async_init(&loop, &wake, [](uv_async_t *handle) { uv_sem_post(static_cast<uv_sem_t *>(handle->data)); });
  uv_timer_init(&loop, &timer);
  uv_timer_start(&timer, [](uv_timer_t *) {
    uv_async_send(&wake);
    uv_sem_wait(&woken);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'loop' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  }, 1, 0);
  uv_run(&loop, UV_RUN_DEFAULT);
}

int main() {
  timerWaitsForItsLoop();
  itemsWaitForAnItem();
  completionRunsOnTheLoop();
}
