// A task that destroys an object, or a thread that the object's end starts, comes after its other users.
// RUN: %check_pooltidy %s

#include "../checks/Inputs/pool.h"
#include <memory>

bool isLastUser();

struct Slot {
  ~Slot() { std::lock_guard lock(mutex); }
  void touch() { std::lock_guard lock(mutex); }
  std::mutex mutex;
};

static void destroyedByItsLastUser() {
  Pool pool(2);
  auto *slot = new Slot;
  std::lock_guard lock(slot->mutex);
  pool.submit([slot] { if (isLastUser()) delete slot; }).get();
}

static void usedMeanwhile() {
  Pool pool(2);
  auto *slot = new Slot;
  std::lock_guard lock(slot->mutex);
  pool.submit([slot] { if (isLastUser()) slot->touch(); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-lock-across-wait]
}

static void load(Pool &pool) {
  pool.submit([] { return 1; }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
}

// Nor is a lock blamed for a wait that is a fault without it.
static void oneCureForBoth() {
  Pool pool(1);
  Slot slot;
  pool.post([&] { slot.touch(); });
  pool.post([&] { load(pool); });
  std::lock_guard lock(slot.mutex);
  load(pool);
}

struct Library {
  struct Token {
    Library &library;
    ~Token() {
      std::thread([&library = library] {
        std::lock_guard lock(library.mutex);
        library.pool.submit([&library] { if (isLastUser()) library.takeToken(); }).get();
      }).detach();
    }
  };
  void takeToken() { std::lock_guard lock(mutex); }
  std::mutex mutex;
  Pool pool{2};
};

int main() {
  destroyedByItsLastUser();
  usedMeanwhile();
  oneCureForBoth();
  Library library;
  std::shared_ptr<Library::Token> token(new Library::Token{library});
  token.reset();
}
