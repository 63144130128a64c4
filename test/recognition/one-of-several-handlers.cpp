// A copy of what may be any of several objects is each of them, whichever comes first or last.
// RUN: %exits 1 %pooltidy check %s -- -std=c++20 | FileCheck %s --implicit-check-not=warning:

#include "../checks/Inputs/pool.h"
#include <map>
#include <string>
#include <variant>

int request();
void record(int);

static void copiedFromATable() {
  Pool pool(2);
  std::map<int, std::function<void()>> routes;
  routes[1] = [] { record(1); };
  routes[2] = [&pool] { pool.submit([] { return 1; }).get(); };
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  routes[3] = [] { record(3); };
  while (const int code = request()) {
    auto handler = routes.at(code);
    pool.post([handler] { handler(); });
  }
}

struct Ping {
  void run(Pool &) const { record(1); }
};
struct Query {
  void run(Pool &pool) const { pool.submit([] { return 1; }).get(); }
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
};
struct Quit {
  void run(Pool &) const { record(3); }
};

static void visited() {
  Pool pool(2);
  while (const int code = request()) {
    std::variant<Ping, Query, Quit> message = Ping{};
    if (code == 3)
      message = Quit{};
    else if (code == 2)
      message = Query{};
    pool.post([message, &pool] { std::visit([&](const auto &each) { each.run(pool); }, message); });
  }
}

struct Response {
  std::map<std::string, int> headers;
};

static void staleValueInAHeader() {
  static thread_local int user;
  Pool pool(2);
  while (const int code = request())
    pool.post([code] {
      if (code == 1)
        user = request();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'user'{{.*}} [pool-thread-local-leak]
      Response made;
      made.headers["X-User"] = user;
    });
}

int main() {
  copiedFromATable();
  visited();
  staleValueInAHeader();
}
