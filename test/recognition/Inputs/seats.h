// Licence seats counted by one atomic; a Seat holds one for its lifetime.
#pragma once
#include <atomic>
#include <thread>

class Seats {
public:
  explicit Seats(int count) : free_(count) {}
  void take() {
    for (;;) {
      int seen = free_.load();
      if (seen == 0) free_.wait(0);
      else if (free_.compare_exchange_weak(seen, seen - 1)) return;
    }
  }
  void give() { ++free_; free_.notify_all(); }

private:
  std::atomic<int> free_;
};

class Seat {
public:
  explicit Seat(Seats &seats) : seats_(seats) { seats_.take(); }
  Seat(const Seat &) = delete;
  ~Seat() { seats_.give(); }
  void use() const { std::this_thread::sleep_for(std::chrono::milliseconds(300)); }

private:
  Seats &seats_;
};
