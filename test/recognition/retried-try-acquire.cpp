// Two threads each hold one of two slots and poll for another.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <latch>
#include <semaphore>
#include <thread>

std::counting_semaphore<> slots(2);

void take() {
  while (!slots.try_acquire())
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

int main() {
  std::latch both_hold_one(2);
  auto work = [&] {
    take();
    both_hold_one.arrive_and_wait();
    take();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'slots' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
    slots.release(2);
  };
  std::jthread first(work), second(work);
}
