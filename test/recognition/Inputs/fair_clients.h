// Cache clients handed straight to the longest waiter.
#pragma once
#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>
#include <thread>

struct CacheClient { int get(int key) { std::this_thread::sleep_for(std::chrono::milliseconds(300)); return key; } };

class FairClients {
  struct Waiter { std::condition_variable served; CacheClient *client = nullptr; };

public:
  struct Loan {
    explicit Loan(FairClients &from) : home(from), client(from.borrow()) {}
    Loan(const Loan &) = delete;
    ~Loan() { home.restore(client); }
    CacheClient *operator->() const { return client; }
    FairClients &home;
    CacheClient *client;
  };
  explicit FairClients(int count) : clients_(count) {
    for (auto &client : clients_) idle_.push_back(&client);
  }

private:
  CacheClient *borrow() {
    std::unique_lock lock(mutex_);
    if (!idle_.empty()) {
      CacheClient *client = idle_.back();
      idle_.pop_back();
      return client;
    }
    Waiter me;
    line_.push_back(&me);
    me.served.wait(lock, [&] { return me.client != nullptr; });
    return me.client;
  }
  void restore(CacheClient *client) {
    std::lock_guard lock(mutex_);
    if (line_.empty()) return idle_.push_back(client);
    line_.front()->client = client;
    line_.front()->served.notify_one();
    line_.pop_front();
  }
  std::mutex mutex_;
  std::vector<CacheClient> clients_;
  std::vector<CacheClient *> idle_;
  std::deque<Waiter *> line_;
};
