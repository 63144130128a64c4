// An array may be made in storage that was never an array.
// RUN: %check_pooltidy %s
#include <array>
#include <new>
#include <thread>

int main() {
  long word;
  new (&word) std::array<int, 2>();
  std::thread([] {}).join();
}
