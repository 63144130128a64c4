// The counting, queueing and deadlock detection of a resource_pool.
//
// Handing each returned resource to a sleeper would cost two context switches a
// lease for as long as anyone waits. So a sleeper is only roused, and a running
// thread may get there first; but once the head of the line has stood still for
// a millisecond, the next resource is handed over.

#ifndef POOLTIDY_DETAIL_LENDER_H
#define POOLTIDY_DETAIL_LENDER_H

#include <pooltidy/detail/job.h>
#include <pooltidy/detail/list.h>
#include <pooltidy/detail/wait_graph.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <mutex>
#include <source_location>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace pooltidy::detail {

/// The place of one resource.
struct loan {
  loan *next = nullptr; ///< Among the free, or in the same lease.
  // At most one holder is known. Only the lease's owner writes these.
  thread_id thread = 0;
  job *host = nullptr;
  bool filled = false;
};

class lender {
public:
  explicit lender(std::source_location where) noexcept : made_at_(where) {}

  void add(loan &added) {
    all_.push_back(&added);
    put_back(&added);
  }

  std::size_t capacity() const noexcept { return all_.size(); }

  std::size_t available() const noexcept {
    const std::lock_guard guard(lock_);
    return available_;
  }

  /// Null if it would have to wait.
  loan *try_take(std::size_t count) {
    if (count - 1 >= capacity()) [[unlikely]]
      refuse(count);
    const thread_id me = this_thread().id;
    const std::lock_guard guard(lock_);
    return count <= available_ ? pop(count, me) : nullptr;
  }

  /// Null if the deadline passed. Throws `starvation_error`.
  [[gnu::noinline]] loan *take(std::size_t count, const wait_options &options) {
    request mine(*this, count);
    bool is_first = false;
    {
      const std::lock_guard guard(lock_);
      if (count <= available_)
        return pop(count, mine.thread);
      if ((is_first = line_.empty()))
        moved_at_ = clock::now();
      line_.push_back(mine);
    }
    try {
      while (!settle(mine, is_first ? wait_for(mine, options)
                                    : waits().sleep(mine, options)))
        is_first = false;
    } catch (...) {
      settle(mine, false);
      give_back(mine.granted);
      throw;
    }
    return mine.granted;
  }

  void give_back(loan *returned) noexcept {
    lock_.lock();
    put_back(returned);
    unlock_and_serve();
  }

  /// A lease belongs to the thread on whose stack it is, or to the job whose
  /// captures or frame it is in. Anywhere else, any thread may return it.
  void locate(loan *held, const void *lease) noexcept {
    const thread_state &me = this_thread();
    const thread_id thread = me.place_on_stack(lease) ? me.id : 0;
    job *host = !thread && me.filling.range.contains(lease) ? me.filling.owner
                                                            : nullptr;
    if (held && (held->thread != thread || held->host != host))
      assign(held, thread, host);
  }

private:
  struct request final : condition, list_node {
    request(const lender &from, std::size_t wanted) noexcept
        : condition(this), pool(from), count(wanted) {}

    bool ready() const noexcept override { return called; }
    bool blocked_by(stuck_threads &stuck) const override {
      const std::lock_guard guard(pool.lock_);
      std::size_t obtainable = 0;
      for (const loan *each : pool.all_) {
        obtainable += !(each->host ? each->host->blocked_by(stuck)
                                   : stuck.contains(each->thread));
        if (obtainable == count)
          return false;
      }
      return !ready();
    }
    bool may_depend_on_anyone() const noexcept override { return true; }
    std::string describe() const override { return pool.describe(count); }
    clock::time_point in_line_until() const noexcept override {
      return clock::time_point::max();
    }

    const lender &pool;
    const std::size_t count;
    const thread_id thread = this_thread().id;
    std::atomic<bool> called{false}; ///< Roused or granted.
    loan *granted = nullptr;
  };

  std::string describe(std::size_t count) const {
    return std::to_string(count) + " of the " + std::to_string(capacity()) +
           " resources of the pool at " + to_string(made_at_);
  }

  [[noreturn, gnu::noinline]] void refuse(std::size_t count) const {
    throw std::invalid_argument("cannot acquire " + describe(count));
  }

  [[gnu::noinline]] void assign(loan *held, thread_id thread,
                                job *host) noexcept {
    const std::lock_guard guard(lock_);
    for (; held; held = held->next) {
      held->thread = thread;
      held->host = host;
    }
    if (host && !line_.empty())
      host->watch();
  }

  /// Resources that exist go first, and the most recently used of those.
  loan *pop(std::size_t count, thread_id thread) noexcept {
    available_ -= count;
    loan *taken = nullptr;
    while (count-- != 0) {
      loan *&from = filled_ ? filled_ : vacant_;
      loan *each = std::exchange(from, from->next);
      each->thread = thread;
      each->next = std::exchange(taken, each);
    }
    return taken;
  }

  void put_back(loan *returned) noexcept {
    for (; returned; ++available_) {
      loan *each = std::exchange(returned, returned->next);
      each->thread = 0;
      each->host = nullptr;
      each->next = std::exchange(each->filled ? filled_ : vacant_, each);
    }
  }

  void leave_line(request &leaving) noexcept {
    if (&leaving == &line_.front())
      moved_at_ = clock::now();
    leaving.unlink();
  }

  void grant(request &served) noexcept {
    leave_line(served);
    served.granted = pop(served.count, served.thread);
  }

  /// After a sleep: returns whether the request has left the line.
  bool settle(request &mine, bool patient) noexcept {
    lock_.lock();
    if (!mine.granted) {
      if (mine.called.exchange(false))
        spoken_for_ -= mine.count;
      if (mine.count <= available_)
        grant(mine);
      else if (!patient)
        leave_line(mine);
    }
    const bool has_left = mine.granted || !patient;
    unlock_and_serve();
    return has_left;
  }

  void unlock_and_serve() noexcept {
    const request *called = line_.empty() ? nullptr : call_next();
    lock_.unlock();
    if (called)
      waits().wake(static_cast<const condition *>(called));
  }

  /// Calls the first that can be met, which calls the next when it wakes.
  [[gnu::noinline]] const request *call_next() noexcept {
    if (available_ <= spoken_for_)
      return nullptr;
    for (request &each : line_) {
      if (each.called || each.count > available_ - spoken_for_)
        continue;
      if (spoken_for_ == 0 && clock::now() - moved_at_ >= patience)
        grant(each);
      else
        spoken_for_ += each.count;
      each.called = true;
      return &each;
    }
    return nullptr;
  }

  static constexpr std::chrono::milliseconds patience{1};

  const std::source_location made_at_;
  std::vector<loan *> all_;

  /// Taken after the wait graph's mutex, never before.
  alignas(cache_line) mutable spin_lock lock_;
  loan *filled_ = nullptr, *vacant_ = nullptr;
  std::size_t available_ = 0;
  std::size_t spoken_for_ = 0; ///< What the roused will ask for.
  list<request> line_;
  clock::time_point moved_at_;
};

} // namespace pooltidy::detail

#endif
