// The pool is wide, but the strand runs one job at a time.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/growing.h"
#include "Inputs/strand.h"

class Account {
public:
  explicit Account(LazyPool &pool) : strand_(pool) {}
  lite::Future<int> balance() { return lite::via(strand_, [this] { return cents_; }); }
  lite::Future<int> withdraw(int n) {
    return lite::via(strand_, [this, n] { return cents_ = balance().value() - n; });
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  }
private:
  Strand<LazyPool> strand_;
  int cents_ = 100;
};
int main() {
  LazyPool pool(8);
  Account account(pool);
  return account.withdraw(30).value() == 70 ? 0 : 2;
}
