// A fixed number of connections. Asking for one blocks until one is free.
#pragma once

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>

class Database {
public:
  explicit Database(int connections) : free_(connections) {}

  void take() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [this] { return free_ > 0; });
    --free_;
  }

  void give_back() {
    std::lock_guard lock(mutex_);
    ++free_;
    returned_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  int free_;
};

class Connection {
public:
  explicit Connection(Database &database) : database_(database) {
    database_.take();
  }
  Connection(const Connection &) = delete;
  ~Connection() { database_.give_back(); }

  // Stands for a round trip to the server.
  void execute(const std::string &statement) { std::puts(statement.c_str()); }

private:
  Database &database_;
};
