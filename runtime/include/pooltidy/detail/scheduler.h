// Decides which queue a task goes to and which task a worker runs next.
//
// Tasks from outside go to the shared queue, and a worker's go to its own,
// unless it is the only one: a pool of one thread runs everything in order. A
// worker takes from those two in turn, and from the other workers' in rotation,
// so no queue is passed over for ever.

#ifndef POOLTIDY_DETAIL_SCHEDULER_H
#define POOLTIDY_DETAIL_SCHEDULER_H

#include <pooltidy/detail/crew.h>
#include <pooltidy/detail/door.h>
#include <pooltidy/detail/future_task.h>
#include <pooltidy/detail/guest_seat.h>
#include <pooltidy/detail/meter.h>
#include <pooltidy/detail/queue_limit.h>
#include <pooltidy/detail/task_queue.h>
#include <pooltidy/pool_options.h>

#include <atomic>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>

namespace pooltidy::detail {

class scheduler final : public employer {
public:
  scheduler(crew_size size, pool_options options, std::source_location where)
      : employer(
            options.name.empty() ? "pool at " + to_string(where) : options.name,
            options.on_error
                ? std::make_shared<error_handler>(std::move(options.on_error))
                : nullptr,
            size.max_threads),
        on_start_(std::move(options.on_start)), measuring_(options.measure),
        lone_(size.max_threads == 1),
        takes_guests_(options.run_in_waiter &&
                      !(lone_ || on_start_ || measuring_)),
        when_full_(options.when_full), limit_(*this, options.max_queued),
        crew_(*this, size, options.name.empty() ? "pooltidy" : options.name) {
    try {
      crew_.start(/*asleep=*/!on_start_);
    } catch (...) {
      shutdown({});
      throw;
    }
  }

  /// The calling worker's, or null.
  static scheduler *current() noexcept {
    return static_cast<scheduler *>(this_thread().pool);
  }

  bool on_worker() const noexcept { return this_thread().pool == this; }
  bool closed() const noexcept { return door_.closed(); }
  bool dropping() const noexcept { return dropping_; }
  std::stop_token stop_token() const noexcept { return stop_.get_token(); }
  crew &threads() noexcept { return crew_; }
  const crew &threads() const noexcept { return crew_; }
  const meter *measurements() const noexcept {
    return measuring_ ? &meter_ : nullptr;
  }

  /// Whether it would accept a task from the caller.
  bool admits_caller() const noexcept {
    return on_worker() || door_.admits(callers_door());
  }

  std::size_t queued() const noexcept {
    std::size_t total = shared_.size();
    for (const worker *each = first_stocked(); each; each = each->next)
      total += each->queue.size();
    return total;
  }

  std::size_t busy() const noexcept {
    const std::size_t aside = seat_.is_vacant();
    return std::max(crew_.busy(), aside) - aside;
  }

  void wait_idle(const wait_options &options) {
    seat_.reclaim();
    crew_.wait_idle(options);
  }

  [[noreturn, gnu::noinline]] void refuse() const {
    throw shutdown_error("'" + name + "' has been shut down");
  }

  /// Takes one of this pool's tasks out of its queue, unless it has left.
  bool take(task &wanted) noexcept {
    return take(wanted, wanted.queue.load(std::memory_order_relaxed));
  }

  /// The same, for a task that may be any pool's.
  bool take_if_ours(task &wanted) noexcept {
    task_queue *queue = wanted.queue;
    return owns(queue) && take(wanted, queue);
  }

  bool owns(const task_queue *queue) const noexcept {
    if (!queue)
      return false;
    if (queue == &this_thread().self->queue || shared_.is(queue))
      return true;
    for (const worker *each = crew_.first(); each; each = each->next)
      if (queue == &each->queue)
        return true;
    return false;
  }

  /// Takes a member of a group that lies within `whole`.
  task *take_part_of(const scope &whole, bool patient) noexcept {
    task *part = steal(
        *this_thread().self,
        [&](const task &each) { return each.is_part_of(whole); }, patient);
    if (part)
      limit_.leave();
    return part;
  }

  /// If the calling thread can have a worker's place, it runs the parts of
  /// `whole` whose turn it is, until that has `ended` or they stop coming.
  template <class Ended> void stand_in(const scope &whole, Ended ended) {
    thread_state &me = this_thread();
    worker *const host = takes_guests_ && !me.pool ? seat_.take() : nullptr;
    if (!host)
      return;
    const override_with pool(me.pool, this);
    const override_with place(me.self, host);
    task *part = nullptr;
    const auto look = [&] {
      part = shared_.pop_if(
          [&](const task &each) { return each.is_part_of(whole); });
      if (part)
        limit_.leave();
      return part || ended() || (part = take_part_of(whole, false)) ||
             shared_.size() != 0;
    };
    while (spin_until(look) && part)
      run_or_drop(*part);
    seat_.leave();
    if (needs_every_worker())
      seat_.reclaim();
  }

  void join_circle(const void *circle) noexcept { door_.join_circle(circle); }

  /// Admits only the pools of `circle`, or nobody if that is null.
  void close(const void *circle) noexcept {
    circle ? door_.close_to_all_but(circle) : door_.close();
    door_.await_visitors();
    stop_.request_stop();
  }

  /// Has workers drop tasks instead of starting them.
  void drop_from_now_on() noexcept { dropping_ = true; }

  /// Does not leave it to them, since they may be waiting for those tasks.
  void drop_queued() noexcept {
    list<task> taken;
    shared_.gathered().take_droppable(taken);
    for (worker *each = crew_.first(); each; each = each->next)
      each->queue.take_droppable(taken);
    while (!taken.empty()) {
      task &next = taken.front();
      next.unlink();
      limit_.leave();
      drop(next);
    }
  }

  /// Returns false if the deadline passed.
  bool shutdown(const wait_options &options) {
    close(nullptr);
    seat_.reclaim();
    if (!crew_.drain(options))
      return false;
    door_.await_visitors();
    return true;
  }

  /// Tasks that a shutdown dropped, and has not yet told of.
  std::atomic<std::size_t> dropped{0};
  /// How often a worker has gone to sleep that would rather have helped.
  std::atomic<std::uint32_t> naps{0};

private:
  friend class submission;

  static const door *callers_door() noexcept {
    return current() ? &current()->door_ : nullptr;
  }

  /// The task has a place in `limit_`. Workers are still to be told of it.
  template <class Queued>
  [[gnu::always_inline]] void enqueue(task &added, worker *self,
                                      Queued queued) noexcept {
    if (measuring_) [[unlikely]]
      added.stamp = clock::now();
    if (!self)
      return shared_.push(added, queued);
    if (lone_)
      return shared_.gathered().push(added, queued);
    if (!self->stocked) [[unlikely]] {
      self->stocked = true;
      ++stocked_;
    }
    self->queue.push(added, queued);
  }

  [[gnu::always_inline]] bool take(task &wanted, task_queue *queue) noexcept {
    if (!queue ||
        !(shared_.is(queue) ? shared_.gathered() : *queue).take(wanted))
      return false;
    limit_.leave();
    return true;
  }

  void drop(task &unwanted) noexcept {
    ++dropped;
    unwanted.drop();
  }

  [[gnu::always_inline]] void run_or_drop(task &taken) {
    dropping() && taken.droppable() ? drop(taken) : taken.run();
  }

  /// The seat is kept for a task whose submitter may come for it.
  [[gnu::always_inline]] void announce_work(bool keep_seat = false) noexcept {
    crew_.announce_work();
    if (seat_.is_open() && !keep_seat && crew_.searchers() == 0) [[unlikely]]
      seat_.reclaim();
  }

  bool needs_every_worker() const noexcept {
    return crew_.is_awaited() || has_work();
  }

  /// Spares a look at every worker when none has queued anything lately.
  worker *first_stocked() const noexcept {
    return stocked_ != 0 ? crew_.first() : nullptr;
  }

  bool has_work() const noexcept override {
    if (!shared_.certainly_empty())
      return true;
    for (const worker *each = first_stocked(); each; each = each->next)
      if (!each->queue.certainly_empty())
        return true;
    return false;
  }

  bool expects_work() const noexcept override { return expected_count_ != 0; }

  bool expected_work_is_blocked_by(stuck_threads &stuck) override {
    const std::lock_guard guard(expected_lock_);
    for (const task &each : expected_)
      if (each.blocked_by(stuck))
        return true;
    return false;
  }

  /// A steal costs the queue's owner more than a tiny task does. So a thief
  /// with no tasks of its own pauses after each, for as long as the queue is
  /// very busy meanwhile.
  static void give_way(worker &self, const task_queue &robbed) noexcept {
    if (self.prompt_steals != 0) {
      --self.prompt_steals;
      return;
    }
    const std::uint32_t before = robbed.changes();
    relax_cpu(128);
    if (robbed.changes() - before < 24)
      self.prompt_steals = 256;
  }

  /// Starts after the worker that it last took from.
  template <class Wanted>
  [[gnu::noinline]] task *steal(worker &self, Wanted wanted,
                                bool patient) noexcept {
    if (!first_stocked())
      return nullptr;
    worker *other = self.victim;
    do {
      other = other->next ? other->next : crew_.first();
      if (task *found = other->queue.pop_if(wanted, patient)) {
        self.victim = other;
        if (other != &self && self.queue.size() == 0)
          give_way(self, other->queue);
        return found;
      }
    } while (other != self.victim);
    return nullptr;
  }

  [[gnu::always_inline]] task *find(worker &self, bool patient) noexcept {
    const auto any = [](const task &) { return true; };
    const unsigned turn = ++self.turn;
    task *found = turn % 32 == 0  ? steal(self, any, patient)
                  : turn % 2 == 0 ? shared_.pop()
                                  : nullptr;
    if (!found)
      found = self.queue.pop();
    if (!found)
      found = shared_.pop();
    return found ? found : steal(self, any, patient);
  }

  void stand_aside(worker &self) noexcept {
    crew_.end_search();
    seat_.offer(self, [this] { return needs_every_worker(); });
    crew_.begin_search();
  }

  /// Returns null when the thread is to end.
  [[gnu::noinline]] task *search(worker &self, adaptive_spin &spin) {
    if (std::exchange(self.stocked, false))
      --stocked_;
    // A guest is quicker to run a tiny task than to hand it over.
    const bool was_tiny =
        seat_.is_open() && clock::now() - self.found_at < tiny_task;
    const auto holds_back = [&] { return was_tiny && seat_.is_open(); };
    task *found = nullptr;
    for (;;) {
      const std::uint32_t before = shared_.changes();
      spin_until(
          [&] {
            relax_cpu(holds_back() ? 400 : 0);
            return (found = find(self, false)) != nullptr ||
                   seat_.is_wanted() ||
                   (crew_.is_awaited() && crew_.busy() == 0);
          },
          spin);
      if (found)
        break;
      if (seat_.is_wanted())
        stand_aside(self);
      else if (holds_back() && crew_.searchers() == 1 &&
               shared_.changes() != before)
        continue; // Or the guest would have to wake it.
      else if (!crew_.sleep(self))
        return nullptr;
      if ((found = find(self, true)))
        break;
    }
    crew_.end_search();
    if (seat_.is_open())
      self.found_at = clock::now();
    return found;
  }

  /// Not noexcept, which would unwind the stack of a task that terminates.
  void work(worker &self) override {
    if (on_start_)
      call_unawaited(*this, [&] { on_start_(self.index); });
    thread_state &me = this_thread();
    thread_clocks clocks;
    const override_with pool(me.pool, this);
    const override_with place(me.self, &self);
    const override_with timing(me.clocks, measuring_ ? &clocks : nullptr);
    adaptive_spin spin;
    for (task *next = search(self, spin); next;) {
      limit_.leave();
      if (measuring_ && !dropping())
        meter_.measure(clocks, next->stamp, [&] { next->run(); });
      else
        run_or_drop(*next);
      const bool caught_up = shared_.is_trickling() && self.queue.size() == 0;
      if (caught_up || !(next = find(self, false))) {
        crew_.begin_search();
        relax_cpu(caught_up ? 16 : 0);
        next = search(self, spin);
      }
    }
  }

  static constexpr std::chrono::microseconds tiny_task{4};

  const std::function<void(std::size_t)> on_start_;
  const bool measuring_, lone_, takes_guests_;
  const full_queue when_full_;
  std::atomic<bool> dropping_{false};
  std::stop_source stop_;
  door door_;
  alignas(cache_line) queue_limit limit_;
  shared_queue shared_;
  /// Workers that have queued a task since they last found nothing to do.
  alignas(cache_line) std::atomic<std::size_t> stocked_{0};
  /// Tasks that were accepted, and await their inputs.
  alignas(cache_line) spin_lock expected_lock_;
  list<task> expected_;
  std::atomic<std::size_t> expected_count_{0};
  guest_seat seat_;
  meter meter_;
  crew crew_;
};

} // namespace pooltidy::detail

#endif
