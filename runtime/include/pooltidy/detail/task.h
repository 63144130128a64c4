// A task is one recycled block: its queue link, its callable and, if someone
// can wait for it, its result.

#ifndef POOLTIDY_DETAIL_TASK_H
#define POOLTIDY_DETAIL_TASK_H

#include <pooltidy/detail/block_cache.h>
#include <pooltidy/detail/wait_graph.h>
#include <pooltidy/task_local.h>

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace pooltidy::detail {

class task : public recycled {
public:
  task() = default;
  task(const task &) = delete;
  task &operator=(const task &) = delete;

  /// Takes the right to run it, which exactly one caller gets.
  virtual bool claim() noexcept { return true; }
  /// Returns an exception that has no waiter to go to.
  virtual std::exception_ptr run() noexcept = 0;
  /// Gives up the queue's or the waiter's share of it.
  virtual void release() noexcept = 0;

  std::atomic<task *> next{nullptr};
  std::uint64_t position = 0;  ///< In the queue that holds it.
  clock::time_point queued_at; ///< Set only by a pool that measures.

protected:
  ~task() = default;

  /// Calls `body` with the submitter's task-locals, and returns what it throws.
  template <class Body> std::exception_ptr call(Body body) noexcept {
    const context_scope scope(std::move(context_));
    try {
      body();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

private:
  context context_ = context_scope::capture();
};

struct task_releaser {
  void operator()(task *shared) const noexcept { shared->release(); }
};

template <class Task = task>
using task_ptr = std::unique_ptr<Task, task_releaser>;

/// A task that nobody waits for.
template <class F> class posted_task final : public task {
public:
  template <class G>
  explicit posted_task(G &&function) : function_(std::forward<G>(function)) {}

  std::exception_ptr run() noexcept override {
    return call([this] { (void)std::invoke(std::move(function_)); });
  }
  void release() noexcept override { delete this; }

private:
  F function_;
};

/// A task shared by its queue and its waiter. The waiter may claim it while it
/// is still queued; the queue then finds it claimed and only releases it.
class awaited_task : public task {
public:
  awaited_task(const pool_identity &owner, std::source_location where) noexcept
      : pool(&owner), submitted_at_(where) {}

  bool claim() noexcept final {
    const thread_state *nobody = nullptr;
    return runner_.compare_exchange_strong(nobody, &this_thread);
  }

  void release() noexcept final {
    if (shares_.load(std::memory_order_acquire) == 1 ||
        shares_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete this;
  }

  [[gnu::noinline]] std::exception_ptr run() noexcept final {
    frame_.store(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)),
                 std::memory_order_relaxed);
    execute();
    return nullptr;
  }

  /// Whether a live object is a local variable of this running task, or of
  /// something that it has called. It may err towards no.
  bool encloses(const void *object) const noexcept {
    // Stacks grow downwards, and no thread has less than this.
    constexpr std::uintptr_t reach = 64 << 10;
    const auto frame = frame_.load(std::memory_order_relaxed);
    const auto address = reinterpret_cast<std::uintptr_t>(object);
    return address < frame && frame - address < reach && !done();
  }

  /// Finishes a claimed task without calling it.
  virtual void discard() noexcept = 0;

  /// True makes all that the task did visible to the caller.
  bool done() const noexcept {
    return flags_.load(std::memory_order_acquire) & done_flag;
  }

  bool wait(const wait_options &options) {
    return done() || wait_for(completion(*this), options);
  }

  const pool_identity *const pool; ///< May dangle once the task is done.
  std::exception_ptr error;        ///< The waiter's, once the task is done.
  awaited_task *sibling = nullptr; ///< The next older task of its group.

protected:
  virtual ~awaited_task() = default;
  virtual void execute() noexcept = 0;

  void finish() noexcept {
    if (flags_.fetch_or(done_flag, std::memory_order_acq_rel) & watched_flag)
      waits().wake(this);
  }

private:
  class completion final : public condition {
  public:
    explicit completion(awaited_task &awaited)
        : condition(&awaited), task_(awaited) {}

    bool ready() const noexcept override { return task_.done(); }
    void watch() const noexcept override { task_.flags_ |= watched_flag; }
    bool blocked_by(const stuck_threads &stuck) const override {
      const thread_state *runner = task_.runner_;
      return runner ? stuck.contains(runner) : stuck.fill(task_.pool);
    }
    std::string describe() const override {
      return "the task submitted at " + to_string(task_.submitted_at_) +
             (task_.runner_ ? ", running on " : ", queued on ") +
             to_string(*task_.pool);
    }

  private:
    awaited_task &task_;
  };

  static constexpr std::uint8_t done_flag = 1, watched_flag = 2;

  const std::source_location submitted_at_;
  std::atomic<const thread_state *> runner_{nullptr};
  std::atomic<std::uintptr_t> frame_{0};
  std::atomic<std::uint8_t> flags_{0};
  std::atomic<std::uint8_t> shares_{2};
};

/// An awaited task with room for a result.
template <class R> class result_task : public awaited_task {
public:
  using awaited_task::awaited_task;

  R take() { return std::move(*value_); }

protected:
  template <class F> void produce(F &&function) {
    value_.emplace(std::invoke(std::forward<F>(function)));
  }

private:
  std::optional<
      std::conditional_t<std::is_reference_v<R>,
                         std::reference_wrapper<std::remove_reference_t<R>>, R>>
      value_;
};

template <> class result_task<void> : public awaited_task {
public:
  using awaited_task::awaited_task;

  void take() noexcept {}

protected:
  template <class F> void produce(F &&function) {
    (void)std::invoke(std::forward<F>(function));
  }
};

template <class R, class F> class submitted_task final : public result_task<R> {
public:
  template <class G>
  submitted_task(G &&function, const pool_identity &owner,
                 std::source_location where)
      : result_task<R>(owner, where),
        function_(std::in_place, std::forward<G>(function)) {}

  /// The captures die first, so the waiter may destroy what they refer to.
  void discard() noexcept override {
    function_.reset();
    this->finish();
  }

private:
  void execute() noexcept override {
    this->error = this->call([this] { this->produce(std::move(*function_)); });
    discard();
  }

  std::optional<F> function_;
};

} // namespace pooltidy::detail

#endif
