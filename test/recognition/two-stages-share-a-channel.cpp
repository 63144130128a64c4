// A writer waits for what the compressors make. They are two pools, though one
// class starts both and their queues are of one type.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include <condition_variable>
#include <memory>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

template <class T> class Channel {
public:
  explicit Channel(size_t limit) : limit_(limit) {}
  bool push(T item) {
    std::unique_lock lock(mutex_);
    while (items_.size() >= limit_ && !closed_)
      changed_.wait(lock);
    if (closed_)
      return false;
    items_.push(item);
    changed_.notify_all();
    return true;
  }
  bool pop(T &item) {
    std::unique_lock lock(mutex_);
    while (items_.empty() && !closed_)
      changed_.wait(lock);
    if (items_.empty())
      return false;
    item = items_.front();
    items_.pop();
    changed_.notify_all();
    return true;
  }
  void close() {
    std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::queue<T> items_;
  size_t limit_;
  bool closed_ = false;
};

struct Block {
  int bytes = 0;
  Channel<Block *> compressed{1};
};

class Builder {
public:
  explicit Builder(size_t width)
      : blocks_(width), spare_(width), to_compress_(width), to_write_(width) {
    for (Block &block : blocks_)
      spare_.push(&block);
    for (size_t i = 0; i < width; ++i)
      compressors_.emplace_back([this] { compress(); });
    writer_ = std::make_unique<std::thread>([this] { write(); });
  }
  ~Builder() {
    to_compress_.close();
    for (std::thread &compressor : compressors_)
      compressor.join();
    to_write_.close();
    writer_->join();
  }
  void add(int bytes) {
    Block *block = nullptr;
    spare_.pop(block);
    block->bytes = bytes;
    to_write_.push(block);
    to_compress_.push(block);
  }

private:
  void compress() {
    for (Block *block = nullptr; to_compress_.pop(block);) {
      block->bytes /= 2;
      block->compressed.push(block);
    }
  }
  void write() {
    for (Block *block = nullptr; to_write_.pop(block);) {
      block->compressed.pop(block);
      written_ += block->bytes;
      spare_.push(block);
    }
  }

  std::vector<Block> blocks_;
  Channel<Block *> spare_, to_compress_, to_write_;
  std::vector<std::thread> compressors_;
  std::unique_ptr<std::thread> writer_;
  int written_ = 0;
};

int main(int argc, char **) {
  Builder builder(argc + 1);
  for (int i = 0; i < 100; ++i)
    builder.add(i);
}
