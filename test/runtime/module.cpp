// A module that the tests open with dlopen. It shares no symbol with them.

#include <pooltidy/runtime.h>

using namespace pooltidy;

#define EXPORTED extern "C" [[gnu::visibility("default")]]

EXPORTED void start(thread_pool &pool, future<int> &result, int (*task)()) {
  result = pool.submit(task);
}
EXPORTED int query(resource_pool<int> &db) { return *db.acquire(); }
EXPORTED int nest(thread_pool &pool, bool join) {
  auto child = pool.submit([] { return 1; });
  return join ? child.join() : child.get();
}
EXPORTED int look_up(const task_local<int> &variable) {
  return *variable.get();
}
EXPORTED void work_alone() {
  thread_pool(1).post([] {});
}
