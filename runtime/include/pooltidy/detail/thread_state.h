// What the runtime knows about the calling thread.

#ifndef POOLTIDY_DETAIL_THREAD_STATE_H
#define POOLTIDY_DETAIL_THREAD_STATE_H

#include <pooltidy/detail/block_cache.h>
#include <pooltidy/detail/os_thread.h>
#include <pooltidy/detail/process.h>
#include <pooltidy/detail/spin.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>

#ifdef POOLTIDY_DETAIL_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace pooltidy::detail {

struct bindings;
class group_state;
class job;
struct pool_identity;
struct scope;
class thread_clocks;
struct worker;

/// A task's captures or a coroutine's frame. A lease placed there is the job's.
struct job_memory {
  job *owner = nullptr;
  address_range range;
};

struct thread_state {
  pool_identity *pool = nullptr; ///< Null unless this is a worker.
  worker *self = nullptr;
  const bindings *context = nullptr;
  /// What cannot end before the running task, and where that task's stack ends.
  scope *enclosing = nullptr;
  std::uintptr_t frame = 0;
  /// The group of the loop that it is in, if that called in every thread.
  const group_state *full_loop = nullptr;
  thread_id id = 0;
  unsigned runs_in_caller = 0;
  address_range stack;
  job_memory filling;
  address_range newest_frame;      ///< Of a coroutine that has no promise yet.
  thread_clocks *clocks = nullptr; ///< Null unless its pool measures.
  /// The last few tasks that it added to groups. Only to prefetch.
  std::array<const void *, 4> recent_members{};
  unsigned members_added = 0;
  adaptive_spin spin;
  block_cache blocks;

  /// Where on this thread's stack an object is, or zero if it is elsewhere.
  std::uintptr_t place_on_stack(const void *object) const noexcept {
#ifdef POOLTIDY_DETAIL_ASAN
    if (void *moved_from = __asan_addr_is_in_fake_stack(
            __asan_get_current_fake_stack(), const_cast<void *>(object),
            nullptr, nullptr))
      object = moved_from;
#endif
    return stack.contains(object) ? reinterpret_cast<std::uintptr_t>(object)
                                  : 0;
  }
};

/// Leads every module to the state that the thread's first module made.
class thread_key {
public:
  static constexpr global slot = global::thread_key;

  thread_key() {
    if (::pthread_key_create(&key_, nullptr) != 0)
      throw std::bad_alloc();
  }
  thread_key(const thread_key &) = delete;
  ~thread_key() { ::pthread_key_delete(key_); }

  /// A worker that forks is no worker in the child.
  void after_fork() const noexcept {
    if (auto *me = static_cast<thread_state *>(::pthread_getspecific(key_))) {
      me->pool = nullptr;
      me->self = nullptr;
      me->frame = 0;
      me->clocks = nullptr;
    }
  }

  [[gnu::noinline, gnu::cold]] static thread_state *find_state() {
    const ::pthread_key_t key = process_wide<thread_key>::get().key_;
    if (void *made = ::pthread_getspecific(key))
      return static_cast<thread_state *>(made);
    static constinit thread_local thread_state state;
    // Its destructor also keeps this module loaded while the thread lives.
    thread_local struct closer {
      ~closer() { state.blocks.close(); }
    } at_exit;
    state.id = system_thread_id();
    state.stack = system_stack();
    ::pthread_setspecific(key, &state);
    return &state;
  }

private:
  ::pthread_key_t key_{};
};

inline thread_state &this_thread() noexcept {
  static constinit thread_local thread_state *known = nullptr;
  if (!known) [[unlikely]]
    known = thread_key::find_state();
  return *known;
}

/// Sets a variable for the length of a block.
template <class T> class override_with {
public:
  override_with(T &variable, std::type_identity_t<T> value) noexcept
      : variable_(variable), outer_(std::exchange(variable, value)) {}
  override_with(const override_with &) = delete;
  ~override_with() { variable_ = outer_; }

private:
  T &variable_;
  const T outer_;
};

/// A base that gives small objects recycled memory.
struct recycled {
  // NOLINTNEXTLINE(misc-new-delete-overloads): the sized form is its partner
  [[gnu::always_inline]] static void *operator new(std::size_t size) {
    return this_thread().blocks.allocate(size);
  }
  [[gnu::always_inline]] static void
  operator delete(void *block, std::size_t size) noexcept {
    this_thread().blocks.deallocate(block, size);
  }
  static void *operator new(std::size_t size, std::align_val_t alignment) {
    return ::operator new(size, alignment);
  }
  static void operator delete(void *block,
                              std::align_val_t alignment) noexcept {
    ::operator delete(block, alignment);
  }
};

} // namespace pooltidy::detail

#endif
