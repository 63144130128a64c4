// Releases of Asio before 1.11 name the context io_service, and rpclib renames their namespace.
// RUN: %check_pooltidy %s -- -DASIO=asio
// RUN: %check_pooltidy %s -- -DASIO=clmdep_asio

#include <future>
#include <thread>

namespace ASIO {
struct io_service {
  io_service();
  std::size_t run();
  template <class Handler> void post(Handler &&) {}
};
} // namespace ASIO

static void ask(ASIO::io_service &service) {
  std::promise<void> done;
  service.post([&] { done.set_value(); });
  done.get_future().wait();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'alone' (1 thread) {{.*}} [pool-nested-wait]
}

int main() {
  ASIO::io_service alone, other;
  other.post([&] { ask(alone); });
  alone.post([&] { ask(alone); });
  std::thread first([&] { alone.run(); }), second([&] { other.run(); });
  first.join();
  second.join();
}
