// Only the handlers below Stats go to the pool, and none of them waits.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include <atomic>

enum Opcode { Get, Set, Stats, Opcodes };

class Store {
public:
  void dispatch(int opcode) {
    static void (Store::*const handlers[Opcodes])() = {&Store::get, &Store::set,
                                                       &Store::stats};
    if (opcode < Stats)
      pool_.post([this, opcode] { (this->*handlers[opcode])(); });
    else
      (this->*handlers[opcode])();
  }

private:
  void get() { ++reads_; }
  void set() { ++writes_; }
  void stats() {
    pool_.submit([this] { reads_ = writes_ = 0; }).get();
  }
  std::atomic<int> reads_ = 0, writes_ = 0;
  Pool pool_{1};
};

int main() {
  Store store;
  for (int i = 0; i < 12; ++i)
    store.dispatch(i % Opcodes);
}
