// A scope guard checks the first slot in before the second is taken.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/directory_slots.h"
#include "Inputs/nursery.h"
#include "Inputs/parked_pool.h"

template <class F> struct Finally { F action; ~Finally() { action(); } };
template <class F> Finally(F) -> Finally<F>;

static void login(Directory &directory) {
  {
    int slot = directory.checkOut();
    Finally back{[&] { directory.checkIn(slot); }};
    directory.search(slot);
  }
  int slot = directory.checkOut();
  directory.checkIn(slot);
}

int main() {
  Directory directory(2);
  ParkedPool pool(4);
  Nursery logins(pool);
  for (int user = 0; user < 4; ++user) logins << [&] { login(directory); };
}
