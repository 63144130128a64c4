// The destructor that waits runs on the main thread.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/crew.h"
#include <memory>

class File {
public:
  explicit File(Crew &io) : io_(io) {}
  ~File() { io_.ask([] { return 0; }).take(); }
  int size() const { return 3; }
private:
  Crew &io_;
};
int main() {
  Crew io(1);
  auto file = std::make_unique<File>(io);
  int size = io.ask([&file] { return file->size(); }).take();
  file.reset();
  return size == 3 ? 0 : 2;
}
