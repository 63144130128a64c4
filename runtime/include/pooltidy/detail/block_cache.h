// Recycles the memory of tasks. One thread usually makes a task and another
// destroys it, which is malloc's slowest case. Here each thread keeps a few
// blocks, and trades them in batches through a depot of bounded size.

#ifndef POOLTIDY_DETAIL_BLOCK_CACHE_H
#define POOLTIDY_DETAIL_BLOCK_CACHE_H

#include <pooltidy/detail/process.h>
#include <pooltidy/detail/spin.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <mutex>
#include <new>
#include <utility>

#if defined(__SANITIZE_ADDRESS__)
#define POOLTIDY_DETAIL_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define POOLTIDY_DETAIL_ASAN
#endif
#endif

namespace pooltidy::detail {

/// Blocks come in steps of 32 bytes up to 256, and then four to a doubling.
struct size_class {
  static constexpr std::size_t count = 24;
#ifdef POOLTIDY_DETAIL_ASAN
  // AddressSanitizer cannot see the misuse of a recycled block.
  static constexpr std::size_t largest = 0;
#else
  static constexpr std::size_t largest = 4096;
#endif

  static constexpr size_class of(std::size_t bytes) noexcept {
    if (bytes <= 256)
      return {(bytes - 1) / 32};
    const std::size_t doublings = std::bit_width((bytes - 1) / 512);
    return {4 + 4 * doublings + ((bytes - 1) >> (6 + doublings))};
  }
  constexpr std::size_t bytes() const noexcept {
    return index < 8 ? 32 * (index + 1) : (index % 4 + 5) << (index / 4 + 4);
  }
  constexpr std::size_t batch() const noexcept {
    return std::min<std::size_t>((32 << 10) / bytes(), 64);
  }

  std::size_t index;
};

/// Free blocks of one size.
struct block_batch {
  block_batch() noexcept {}
  block_batch(const block_batch &) = delete;
  ~block_batch() {
    while (count != 0)
      ::operator delete(blocks[--count]);
  }

  block_batch *next = nullptr;
  std::size_t count = 0;
  std::array<void *, 64> blocks;
};

/// Full batches that no thread needs just now.
class block_depot {
public:
  static constexpr global slot = global::depot;
  void after_fork() noexcept { ::new (this) block_depot; }

  block_batch *take(size_class size) noexcept {
    if (bytes_[size.index].load(std::memory_order_relaxed) == 0)
      return nullptr;
    const std::lock_guard guard(lock_);
    return pop(size);
  }

  void give(size_class size, block_batch *batch) noexcept {
    std::unique_lock guard(lock_);
    batch->next = std::exchange(batches_[size.index], batch);
    bytes_[size.index] += size.bytes() * size.batch();
    total_ += size.bytes() * size.batch();
    while (total_ > capacity) {
      const auto fullest = std::max_element(bytes_.begin(), bytes_.end());
      batch = pop({static_cast<std::size_t>(fullest - bytes_.begin())});
      guard.unlock();
      delete batch;
      guard.lock();
    }
  }

private:
  static constexpr std::size_t capacity = 16 << 20;

  block_batch *pop(size_class size) noexcept {
    block_batch *batch = batches_[size.index];
    if (batch) {
      batches_[size.index] = batch->next;
      bytes_[size.index] -= size.bytes() * size.batch();
      total_ -= size.bytes() * size.batch();
    }
    return batch;
  }

  spin_lock lock_;
  std::size_t total_ = 0;
  std::array<block_batch *, size_class::count> batches_{};
  std::array<std::atomic<std::size_t>, size_class::count> bytes_{};
};

/// One thread's blocks. Trivially destructible, so that a future in a static or
/// thread-local variable can still be destroyed after `close()`.
class block_cache {
public:
  [[gnu::always_inline]] void *allocate(std::size_t bytes) {
    if (bytes > size_class::largest)
      return ::operator new(bytes);
    const size_class size = size_class::of(bytes);
    block_batch *const &from = shelves_[size.index].open;
    if ((!from || from->count == 0) && !restock(size)) [[unlikely]]
      return ::operator new(size.bytes());
    const std::size_t left = --from->count;
    // The blocks were probably last used on another core.
    if (left >= 4)
      prefetch(from->blocks[left - 4], bytes);
    return from->blocks[left];
  }

  [[gnu::always_inline]] void deallocate(void *block,
                                         std::size_t bytes) noexcept {
    if (bytes > size_class::largest)
      return ::operator delete(block);
    const size_class size = size_class::of(bytes);
    block_batch *const &to = shelves_[size.index].open;
    if ((!to || to->count == size.batch()) && !make_room(size)) [[unlikely]]
      return ::operator delete(block);
    to->blocks[to->count++] = block;
  }

  void close() noexcept {
    closed_ = true;
    for (shelf &each : shelves_) {
      delete std::exchange(each.open, nullptr);
      delete std::exchange(each.spare, nullptr);
    }
  }

private:
  struct shelf {
    block_batch *open = nullptr;
    block_batch *spare = nullptr; ///< Full or empty.
  };

  [[gnu::noinline]] bool restock(size_class size) {
    auto &[open, spare] = shelves_[size.index];
    if (!spare || spare->count == 0) {
      block_batch *full =
          closed_ ? nullptr : process_wide<block_depot>::get().take(size);
      if (!full)
        return false;
      delete std::exchange(spare, full);
    }
    std::swap(open, spare);
    return true;
  }

  [[gnu::noinline]] bool make_room(size_class size) noexcept {
    auto &[open, spare] = shelves_[size.index];
    if (!spare || spare->count != 0) {
      auto *empty = closed_ ? nullptr : new (std::nothrow) block_batch;
      if (!empty)
        return false;
      if (block_batch *full = std::exchange(spare, empty))
        process_wide<block_depot>::get().give(size, full);
    }
    std::swap(open, spare);
    return true;
  }

  std::array<shelf, size_class::count> shelves_{};
  bool closed_ = false;
};

} // namespace pooltidy::detail

#endif
