// Decides which queue a task goes to and which task a worker runs next.
//
// Tasks from outside go to the shared queue, and a worker's go to its own,
// stamped with the shared queue's clock. A worker takes whichever of the two
// is older, so a pool of one thread runs everything in order. With nothing in
// either, it takes from the other workers.

#ifndef POOLTIDY_DETAIL_SCHEDULER_H
#define POOLTIDY_DETAIL_SCHEDULER_H

#include <pooltidy/detail/crew.h>
#include <pooltidy/detail/meter.h>
#include <pooltidy/detail/queue_limit.h>
#include <pooltidy/detail/shared_queue.h>
#include <pooltidy/detail/task.h>
#include <pooltidy/pool_options.h>

#include <exception>
#include <optional>
#include <utility>

namespace pooltidy::detail {

class scheduler : public pool_identity {
public:
  scheduler(crew_size size, pool_options options)
      : pool_identity{std::move(options.name), size.max_threads},
        on_error_(std::move(options.on_error)), measuring_(options.measure),
        limit_(*this, options.max_queued),
        crew_(*this, size, [this](worker &self) { work(self); }) {
    try {
      crew_.start();
    } catch (...) {
      shutdown({});
      throw;
    }
  }

  /// The scheduler that owns `awaited`, if the caller is one of its workers.
  static scheduler *current_for(const awaited_task &awaited) noexcept {
    return this_thread.pool == awaited.pool
               ? static_cast<scheduler *>(this_thread.pool)
               : nullptr;
  }

  queue_limit &limit() noexcept { return limit_; }
  bool on_worker() const noexcept { return this_thread.pool == this; }
  bool closed() const noexcept { return shared_.closed(); }
  std::size_t threads() const noexcept { return crew_.size(); }
  const meter *measurements() const noexcept {
    return measuring_ ? &meter_ : nullptr;
  }

  /// Queues the task that `make` returns, in a place already taken from
  /// `limit()`. Returns false after a shutdown.
  template <class Make> bool push(Make make, const void *group = nullptr) {
    bool accepted = false;
    try {
      accepted = enqueue(make(), group);
    } catch (...) {
      limit_.leave();
      throw;
    }
    if (!accepted)
      limit_.leave();
    return accepted;
  }

  /// Runs `awaited` on the calling worker, unless it has already started.
  void run_here(awaited_task &awaited) noexcept {
    if (!claim(awaited))
      return;
    this_thread.self->queue.forget(awaited);
    awaited.run();
  }

  /// While another worker runs `awaited`, runs the tasks of the groups on its
  /// stack. It cannot end before they do, so this cannot cause a deadlock, as
  /// running any other task could.
  void assist(const awaited_task &awaited) {
    const auto is_part = [&](const void *group) {
      return awaited.encloses(group);
    };
    while (!awaited.done()) {
      task_ptr<> part;
      // Always spin: a task that has just started is about to fork.
      adaptive_spin().until([&] {
        part.reset(steal(*this_thread.self, is_part));
        return part || awaited.done();
      });
      if (!part)
        return;
      if (claim(*part))
        part->run();
    }
  }

  /// Drops `awaited`, unless it has already started.
  void discard(awaited_task &awaited) noexcept {
    if (claim(awaited))
      awaited.discard();
  }

  void shutdown(const wait_options &options) {
    shared_.close();
    crew_.drain([this] { return has_work(); }, options);
  }

private:
  bool enqueue(task_ptr<> item, const void *group) {
    if (measuring_)
      item->queued_at = clock::now();
    if (!on_worker())
      return shared_.push(item, [this] { crew_.announce_work(); });
    this_thread.self->queue.push(item, group, shared_.now());
    crew_.announce_work();
    return true;
  }

  bool claim(task &item) noexcept {
    if (!item.claim())
      return false;
    limit_.leave();
    return true;
  }

  bool has_work() const noexcept {
    return !shared_.empty() || crew_.has_queued_tasks();
  }

  task *steal(worker &self) noexcept {
    return steal(self, [](const void *) { return true; });
  }

  template <class Wanted> task *steal(worker &self, Wanted wanted) noexcept {
    for (worker *other = &self;;) {
      other = other->next ? other->next : crew_.first();
      if (other == &self)
        return nullptr;
      if (task *item = other->queue.pop_if(wanted))
        return item;
    }
  }

  task *find(worker &self) noexcept {
    if (task *item = shared_.pop(self.queue.oldest_moment()))
      return item;
    if (task *item = self.queue.pop())
      return item;
    return steal(self);
  }

  /// Returns null when the thread is to end.
  task *search(worker &self, adaptive_spin &spin) {
    const auto work_is_queued = [this] { return has_work(); };
    task *item = nullptr;
    while (!spin.until([&] { return (item = find(self)) != nullptr; }))
      if (!crew_.sleep(self, work_is_queued))
        return nullptr;
    crew_.end_search(work_is_queued);
    return item;
  }

  void work(worker &self) noexcept {
    this_thread.pool = this;
    this_thread.self = &self;
    std::optional<thread_clocks> clocks;
    if (measuring_)
      clocks.emplace();
    adaptive_spin spin;
    task *item = search(self, spin);
    for (unsigned turn = 1; item; ++turn) {
      if (claim(*item)) {
        if (clocks)
          meter_.measure(*clocks, item->queued_at, [&] { run(*item); });
        else
          run(*item);
      }
      item->release();
      // Now and then look at the other workers first, or a busy shared queue
      // would keep the tasks of a blocked worker waiting for ever.
      item = turn % 32 == 0 ? steal(self) : nullptr;
      if (!item && !(item = find(self))) {
        crew_.begin_search();
        item = search(self, spin);
      }
    }
    this_thread.pool = nullptr;
    this_thread.self = nullptr;
  }

  void run(task &item) {
    if (std::exception_ptr error = item.run()) {
      if (!on_error_)
        std::rethrow_exception(error);
      on_error_(std::move(error));
    }
  }

  const std::function<void(std::exception_ptr)> on_error_;
  const bool measuring_;
  queue_limit limit_;
  shared_queue shared_;
  meter meter_;
  crew crew_;
};

} // namespace pooltidy::detail

#endif
