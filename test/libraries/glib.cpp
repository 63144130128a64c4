// GLib's thread pools, which call one function with each item.
// RUN: %check_pooltidy %s -- %glib

#include <glib.h>

struct Node {
  GThreadPool *pool;
  Node *child;
  GMutex mutex;
  GCond changed;
  int done;
};

static void visit(gpointer item, gpointer) {
  auto *node = static_cast<Node *>(item);
  if (Node *child = node->child) {
    g_thread_pool_push(node->pool, child, nullptr);
    g_mutex_lock(&child->mutex);
    while (!child->done)
      g_cond_wait(&child->changed, &child->mutex);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    g_mutex_unlock(&child->mutex);
  }
  g_mutex_lock(&node->mutex);
  node->done = true;
  g_cond_signal(&node->changed);
  g_mutex_unlock(&node->mutex);
}

static void nested() {
  GThreadPool *pool = g_thread_pool_new(visit, nullptr, 1, TRUE, nullptr);
  Node leaf{pool}, root{pool, &leaf};
  g_thread_pool_push(pool, &root, nullptr);
  while (!g_atomic_int_get(&root.done))
    g_usleep(1000);
}

struct Call {
  GThreadPool *pool;
  GAsyncQueue *replies;
};

static void ask(gpointer item, gpointer shared) {
  auto *call = static_cast<Call *>(shared);
  if (GPOINTER_TO_INT(item) == 2)
    return g_async_queue_push(call->replies, call);
  g_thread_pool_push(call->pool, GINT_TO_POINTER(2), nullptr);
  g_async_queue_pop(call->replies);
}

static void unlimited() {
  Call call{nullptr, g_async_queue_new()};
  call.pool = g_thread_pool_new(ask, &call, -1, FALSE, nullptr);
  g_thread_pool_push(call.pool, GINT_TO_POINTER(1), nullptr);
  g_usleep(100000);
}

static void close(gpointer pool, gpointer) {
  g_thread_pool_free(static_cast<GThreadPool *>(pool), FALSE, TRUE);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (4 threads) waits for the whole pool, itself included [pool-nested-wait]
}

static void freedFromInside() {
  GThreadPool *pool = g_thread_pool_new(close, nullptr, 4, TRUE, nullptr);
  g_thread_pool_push(pool, pool, nullptr);
}

static GPrivate user = G_PRIVATE_INIT(nullptr);
static bool granted;

static void signIn(gpointer name, gpointer) {
  g_private_set(&user, name);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'user' keeps this task's value, and a later task on 'shared_threads' can read it [pool-thread-local-leak]
}
static void serve(gpointer, gpointer) { granted = g_private_get(&user); }

static void poolsShareThreads() {
  static char name[] = "admin";
  GThreadPool *logins = g_thread_pool_new(signIn, nullptr, 1, FALSE, nullptr);
  g_thread_pool_push(logins, name, nullptr);
  g_thread_pool_free(logins, FALSE, TRUE);
  GThreadPool *pages = g_thread_pool_new(serve, nullptr, 1, FALSE, nullptr);
  g_thread_pool_push(pages, name, nullptr);
  g_thread_pool_free(pages, FALSE, TRUE);
}

int main() {
  nested();
  unlimited();
  freedFromInside();
  poolsShareThreads();
}
