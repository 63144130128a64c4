// What a worker does instead of sleeping in join() or task_group::wait().

#ifndef POOLTIDY_DETAIL_HELPING_H
#define POOLTIDY_DETAIL_HELPING_H

#include <pooltidy/detail/scheduler.h>

#include <thread>
#include <vector>

namespace pooltidy::detail {

/// Runs one task that `whole` cannot end without, or else waits until `awaited`
/// is done, there is `news`, or there may be such a task.
template <class News>
void assist(scheduler &pool, scope &whole, const awaited_task &awaited,
            const wait_options &options, News news) {
  task *part = nullptr;
  const auto look = [&](bool patient) {
    return awaited.done() || news() ||
           (part = pool.take_part_of(whole, patient)) != nullptr;
  };
  if (!spin_until([&] { return look(false); })) {
    struct offer {
      scope &to;
      ~offer() { to.helper = nullptr; }
    } const made{whole};
    const awaited_task::completion end(awaited, &whole);
    whole.helper = end.key;
    ++pool.naps;
    if (!look(true))
      waits().sleep(end, options);
  }
  if (part)
    part->run();
}

/// Walks a future's task and all that it follows, inputs first, and runs each
/// that is queued on the calling worker's pool.
class joiner {
public:
  static void join(scheduler &pool, future_task &root,
                   std::source_location where) {
    if (pool.take_if_ours(root))
      root.run();
    if (!root.done())
      joiner(pool, where).finish(root);
  }

  joiner(const joiner &) = delete;
  ~joiner() {
    for (; !held_.empty(); held_.pop_back())
      held_.back().task->let_go();
  }

private:
  struct step {
    future_task *task;
    std::size_t next_input = 0;
  };

  joiner(scheduler &pool, std::source_location where)
      : pool_(pool), options_{.where = where} {}

  /// It waits for nothing until it has run all that it can.
  [[gnu::noinline]] void finish(future_task &root) {
    for (const bool waiting : {false, true}) {
      advance(root, waiting);
      while (!held_.empty()) {
        auto &[task, next_input] = held_.back();
        if (next_input < task->inputs().size()) {
          advance(static_cast<future_task &>(*task->inputs()[next_input++]),
                  waiting);
          continue;
        }
        future_task &released = *task;
        held_.pop_back();
        released.let_go();
        if (!released.awaits_inputs()) {
          advance(released, waiting);
        } else if (waiting) { // Its last input is about to let go too.
          std::this_thread::yield();
          advance(released, waiting);
        }
      }
    }
  }

  /// Takes it as far as it goes without its inputs.
  void advance(future_task &task, bool waiting) {
    while (!task.done() && !hold(task)) {
      if (pool_.take_if_ours(task))
        task.run();
      else if (!waiting)
        return;
      else
        assist(pool_, task, task, options_,
               [&] { return task.awaits_inputs() || pool_.owns(task.queue); });
    }
  }

  bool hold(future_task &task) {
    if (!task.awaits_inputs())
      return false;
    held_.push_back({&task});
    if (task.hold())
      return true;
    held_.pop_back();
    return false;
  }

  scheduler &pool_;
  const wait_options options_;
  std::vector<step> held_;
};

} // namespace pooltidy::detail

#endif
