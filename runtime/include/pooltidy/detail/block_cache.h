// Recycles the memory of tasks. One thread usually makes a task and another
// destroys it, which is malloc's slowest case. Here each thread keeps a few
// blocks, and trades them in batches through a depot of bounded size.

#ifndef POOLTIDY_DETAIL_BLOCK_CACHE_H
#define POOLTIDY_DETAIL_BLOCK_CACHE_H

#include <pooltidy/detail/thread_state.h>

#include <array>
#include <cstddef>
#include <mutex>
#include <new>
#include <utility>

namespace pooltidy::detail {

// AddressSanitizer cannot see the misuse of a recycled block.
#if defined(__SANITIZE_ADDRESS__)
inline constexpr bool recycle_blocks = false;
#elif defined(__has_feature)
inline constexpr bool recycle_blocks = !__has_feature(address_sanitizer);
#else
inline constexpr bool recycle_blocks = true;
#endif

template <std::size_t Size> class block_cache {
public:
  static void *allocate() {
    shelf &mine = shelf_;
    if (mine.count == 0 && !restock(mine))
      return ::operator new(Size);
    --mine.count;
    return mine.blocks[mine.count];
  }

  static void deallocate(void *block) noexcept {
    shelf &mine = shelf_;
    if (mine.count == mine.capacity && !make_room(mine))
      return ::operator delete(block);
    mine.blocks[mine.count++] = block;
  }

private:
  static constexpr std::size_t batch = 64;
  static constexpr std::size_t depot_bytes = 2 << 20;

  /// Trivially destructible, so that a future in a static or thread-local
  /// variable can still be destroyed after its thread has closed the shelf.
  struct shelf {
    void **blocks = nullptr;
    std::size_t count = 0;
    std::size_t capacity = 0;
    bool closed = false;
  };

  struct shelf_storage {
    std::array<void *, 2 * batch> blocks;

    ~shelf_storage() {
      give_back(shelf_, shelf_.count);
      shelf_ = {.closed = true};
    }
  };

  struct depot {
    spin_lock lock;
    std::size_t count = 0;
    std::array<void *, depot_bytes / Size> blocks{};
  };

  static bool open(shelf &mine) noexcept {
    if (!recycle_blocks || mine.closed)
      return false;
    thread_local shelf_storage storage;
    mine.blocks = storage.blocks.data();
    mine.capacity = storage.blocks.size();
    return true;
  }

  [[gnu::noinline]] static bool restock(shelf &mine) {
    if (!open(mine))
      return false;
    {
      const std::lock_guard guard(depot_.lock);
      while (mine.count < batch && depot_.count != 0)
        mine.blocks[mine.count++] = depot_.blocks[--depot_.count];
    }
    for (; mine.count < batch; ++mine.count)
      mine.blocks[mine.count] = ::operator new(Size);
    return true;
  }

  [[gnu::noinline]] static bool make_room(shelf &mine) noexcept {
    if (mine.capacity == 0)
      return open(mine);
    give_back(mine, batch);
    return true;
  }

  static void give_back(shelf &mine, std::size_t blocks) noexcept {
    const std::size_t kept = mine.count - blocks;
    {
      const std::lock_guard guard(depot_.lock);
      while (mine.count > kept && depot_.count < depot_.blocks.size())
        depot_.blocks[depot_.count++] = mine.blocks[--mine.count];
    }
    while (mine.count > kept)
      ::operator delete(mine.blocks[--mine.count]);
  }

  static inline constinit thread_local shelf shelf_{};
  static inline constinit depot depot_{};
};

/// A base that gives small objects recycled memory.
struct recycled {
  static void *operator new(std::size_t size) {
    return size <= 64    ? block_cache<64>::allocate()
           : size <= 128 ? block_cache<128>::allocate()
           : size <= 256 ? block_cache<256>::allocate()
                         : ::operator new(size);
  }
  static void operator delete(void *block, std::size_t size) noexcept {
    size <= 64    ? block_cache<64>::deallocate(block)
    : size <= 128 ? block_cache<128>::deallocate(block)
    : size <= 256 ? block_cache<256>::deallocate(block)
                  : ::operator delete(block);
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
