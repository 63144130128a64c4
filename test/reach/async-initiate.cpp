// An operation of the program's own, in Asio's style, runs its initiation.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <asio/async_result.hpp>

static acme::Pool pool(1), other(1);

template <class Token> auto async_hash(Token &&token) {
  return asio::async_initiate<Token, void(int)>(
      [](auto handler) { pool.submit([handler] { handler(7); }); }, token);
}

int main() {
  async_hash([](int) {
    EITHER(pool, other).submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
  });
}
