// Workers that read job pointers from a pipe; closing it ends them.
#pragma once
#include <exception>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

#include <unistd.h>
class PipePool {
  using Job = std::function<void()>;

public:
  explicit PipePool(int readers) {
    if (::pipe(ends_) != 0) std::terminate();
    for (int i = 0; i < readers; ++i)
      readers_.emplace_back([this] {
        Job *job;
        while (::read(ends_[0], &job, sizeof job) == sizeof job) {
          (*job)();
          delete job;
        }
      });
  }
  ~PipePool() {
    ::close(ends_[1]);
    for (auto &reader : readers_) reader.join();
    ::close(ends_[0]);
  }
  void defer(Job job) {
    Job *boxed = new Job(std::move(job));
    if (::write(ends_[1], &boxed, sizeof boxed) < 0) std::terminate();
  }

private:
  int ends_[2];
  std::vector<std::thread> readers_;
};
