// Which tasks a waiting worker may run.
//
// A scope is a group, or a task with a future. A group that is a local variable
// of a running task lies within that task's scope, which cannot end before it
// does. So a worker that waits for a scope may run any member of a group within
// it: that cannot cause a deadlock, as running any other task could.

#ifndef POOLTIDY_DETAIL_SCOPE_H
#define POOLTIDY_DETAIL_SCOPE_H

#include <pooltidy/detail/thread_state.h>

#include <atomic>
#include <cstdint>

namespace pooltidy::detail {

struct scope {
  bool lies_within(const scope &whole) const noexcept {
    for (const scope *each = this; each; each = each->parent)
      if (each == &whole)
        return true;
    return false;
  }

  /// Returns the key to wake this scope's sleeping waiter by, once.
  const void *call_helper() noexcept {
    return helper.load() ? helper.exchange(nullptr) : nullptr;
  }

  /// The same, for the nearest scope from here outwards that has one. `naps`
  /// counts the times that any has gone to sleep, so while it stands still a
  /// scope need not be looked at twice.
  const void *call_nearest_helper(std::uint32_t naps) noexcept {
    const void *key = call_helper();
    return key || is_clear(naps) ? key : look_outwards(naps);
  }

  scope *parent = nullptr;
  std::atomic<const void *> helper{nullptr};
  std::atomic<std::uint32_t> clear_at{0};

private:
  bool is_clear(std::uint32_t naps) const noexcept {
    return clear_at.load(std::memory_order_relaxed) == naps;
  }

  [[gnu::noinline]] const void *look_outwards(std::uint32_t naps) noexcept {
    scope *end = parent;
    for (; end && !end->is_clear(naps); end = end->parent)
      if (const void *key = end->call_helper())
        return key;
    for (scope *each = this; each != end; each = each->parent)
      each->clear_at.store(naps, std::memory_order_relaxed);
    return nullptr;
  }
};

} // namespace pooltidy::detail

#endif
