// What the runtime needs from the system's threads beyond std::thread.

#ifndef POOLTIDY_DETAIL_OS_THREAD_H
#define POOLTIDY_DETAIL_OS_THREAD_H

#include <pooltidy/detail/deadline.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

namespace pooltidy::detail {

/// Never zero. On Linux it is the number that debuggers and `top` show.
using thread_id = std::uint32_t;

inline thread_id system_thread_id() noexcept {
#ifdef __linux__
  return static_cast<thread_id>(::syscall(SYS_gettid));
#else
  static constinit std::atomic<thread_id> last{0};
  return ++last;
#endif
}

/// The start of a file in /proc, or nothing.
template <std::size_t Size>
std::array<char, Size> read_system_file(const char *path) noexcept {
  std::array<char, Size> text{};
  if (const int file = ::open(path, O_RDONLY | O_CLOEXEC); file >= 0) {
    [[maybe_unused]] const auto size = ::read(file, text.data(), Size - 1);
    ::close(file);
  }
  return text;
}

/// How many threads the process has; zero if the system does not tell.
inline std::size_t system_thread_count() noexcept {
  const auto status = read_system_file<4096>("/proc/self/status");
  const char *line = std::strstr(status.data(), "\nThreads:");
  char *end = nullptr;
  const std::size_t count =
      line ? std::strtoul(std::strchr(line, ':') + 1, &end, 10) : 0;
  return end && *end == '\n' ? count : 0;
}

struct address_range {
  std::uintptr_t begin = 0;
  std::size_t size = 0;

  address_range() = default;
  address_range(const void *first, std::size_t bytes) noexcept
      : begin(reinterpret_cast<std::uintptr_t>(first)), size(bytes) {}

  bool contains(const void *object) const noexcept {
    return reinterpret_cast<std::uintptr_t>(object) - begin < size;
  }
};

/// The calling thread's stack; empty if the system does not tell.
inline address_range system_stack() noexcept {
  void *low = nullptr;
  std::size_t size = 0;
#if defined(__linux__)
  if (::pthread_attr_t all; ::pthread_getattr_np(::pthread_self(), &all) == 0) {
    ::pthread_attr_getstack(&all, &low, &size);
    ::pthread_attr_destroy(&all);
  }
#elif defined(__APPLE__)
  size = ::pthread_get_stacksize_np(::pthread_self());
  low =
      static_cast<char *>(::pthread_get_stackaddr_np(::pthread_self())) - size;
#endif
  // A stack with no limit is said to reach down to where the heap will grow.
  const std::size_t kept = std::min<std::size_t>(size, 256 << 20);
  return {static_cast<char *>(low) + (size - kept), kept};
}

/// Shortens `name` so that the system has room for `suffix`.
inline void name_this_thread([[maybe_unused]] const std::string &name,
                             [[maybe_unused]] const std::string &suffix) {
#ifdef __linux__
  ::pthread_setname_np(::pthread_self(),
                       (name.substr(0, 15 - suffix.size()) + suffix).c_str());
#endif
}

/// Linux lets a timed sleep last 50 µs longer unless it is told otherwise.
inline void wake_this_thread_punctually() noexcept {
#ifdef __linux__
  ::prctl(PR_SET_TIMERSLACK, 1UL);
#endif
}

/// Starts threads with the CPUs, the signal mask and the timer slack of the
/// thread that made it, and not those of whichever thread happens to need one.
class thread_starter {
public:
  thread_starter() noexcept {
    ::pthread_sigmask(SIG_SETMASK, nullptr, &signals_);
#ifdef __linux__
    ::sched_getaffinity(0, sizeof cpus_, cpus_);
#endif
  }

  /// `body` starts once the caller has unlocked `held`.
  template <class Body> std::thread start(std::mutex &held, Body body) const {
    std::thread started([this, &held, body = std::move(body)] {
      ::pthread_sigmask(SIG_SETMASK, &signals_, nullptr);
#ifdef __linux__
      ::prctl(PR_SET_TIMERSLACK, slack_);
#endif
      std::unique_lock(held).unlock();
      body();
    });
#ifdef __linux__
    ::pthread_setaffinity_np(started.native_handle(), sizeof cpus_, cpus_);
#endif
    return started;
  }

private:
  ::sigset_t signals_{};
#ifdef __linux__
  ::cpu_set_t cpus_[8] = {};
  const long slack_ = ::prctl(PR_GET_TIMERSLACK);
#endif
};

/// Lets one thread sleep until another releases it, once. The sleeper may
/// destroy it as soon as `wait` has returned true.
class parker {
public:
#ifdef __linux__
  bool wait(std::optional<clock::time_point> deadline = {}) noexcept {
    while (!released_.load(std::memory_order_acquire)) {
      ::timespec time{};
      if (deadline) {
        const std::chrono::nanoseconds left = *deadline - clock::now();
        if (left.count() <= 0)
          return false;
        time.tv_sec = left.count() / 1'000'000'000;
        time.tv_nsec = left.count() % 1'000'000'000;
      }
      ::syscall(SYS_futex, &released_, FUTEX_WAIT_PRIVATE, 0,
                deadline ? &time : nullptr);
    }
    return true;
  }

  void release() noexcept {
    released_.store(1, std::memory_order_release);
    ::syscall(SYS_futex, &released_, FUTEX_WAKE_PRIVATE, 1);
  }

private:
  std::atomic<std::uint32_t> released_{0};
#else
  bool wait(std::optional<clock::time_point> deadline = {}) noexcept {
    std::unique_lock lock(mutex_);
    const auto released = [this] { return released_; };
    if (deadline)
      return changed_.wait_until(lock, *deadline, released);
    changed_.wait(lock, released);
    return true;
  }

  void release() noexcept {
    const std::lock_guard lock(mutex_);
    released_ = true;
    changed_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool released_ = false;
#endif
};

} // namespace pooltidy::detail

#endif
