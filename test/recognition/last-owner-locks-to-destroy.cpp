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
  Library library;
  std::shared_ptr<Library::Token> token(new Library::Token{library});
  token.reset();
}
