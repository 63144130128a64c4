// Workers that read a variant of messages, either a call or an order to quit; made by a builder.
#pragma once
#include <condition_variable>
#include <functional>
#include <mutex>
#include <queue>
#include <thread>
#include <utility>
#include <variant>
#include <vector>

class MessagePool {
  struct Call { std::function<void()> body; };
  struct Quit {};
  using Message = std::variant<Call, Quit>;

public:
  struct Builder {
    int count = 2;
    Builder &threads(int n) { count = n; return *this; }
    MessagePool build() const { return MessagePool(count); }
  };
  ~MessagePool() {
    for (std::size_t i = 0; i < readers_.size(); ++i) send(Quit{});
    for (auto &reader : readers_) reader.join();
  }
  void execute(std::function<void()> body) { send(Call{std::move(body)}); }

private:
  explicit MessagePool(int count) {
    for (int i = 0; i < count; ++i) readers_.emplace_back(&MessagePool::read, this);
  }
  void send(Message message) {
    std::lock_guard lock(mutex_);
    inbox_.push(std::move(message));
    arrived_.notify_one();
  }
  Message receive() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !inbox_.empty(); });
    Message message = std::move(inbox_.front());
    inbox_.pop();
    return message;
  }
  void read() {
    for (;;) {
      Message message = receive();
      if (auto *call = std::get_if<Call>(&message)) call->body();
      else break;
    }
  }
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::queue<Message> inbox_;
  std::vector<std::thread> readers_;
};
