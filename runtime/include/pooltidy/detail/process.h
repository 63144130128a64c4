// Objects of which a process must have exactly one.
//
// An inline variable is not enough: a module opened with dlopen gets its own
// copy unless the program exports its symbols. So on ELF systems each module
// carries a note that leads to a pointer, and all those pointers are set to one
// table. The objects are never destroyed, since a static pool may need them at
// any time, and hold no pointer to code, since their module may be closed.

#ifndef POOLTIDY_DETAIL_PROCESS_H
#define POOLTIDY_DETAIL_PROCESS_H

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>

#include <pthread.h>

#ifdef __ELF__
// <link.h> would define thousands of macros, such as EV_NONE, in users' code.
struct dl_phdr_info;
extern "C" [[gnu::visibility("default")]] int
dl_iterate_phdr(int (*)(dl_phdr_info *, std::size_t, void *), void *);
#endif

namespace pooltidy::detail {

enum class global : std::uint8_t { thread_key, depot, waits, count };

using global_table =
    std::array<std::atomic<void *>, static_cast<std::size_t>(global::count)>;

#ifdef __ELF__

/// A program header, as the ELF standard lays it out.
struct elf_segment {
  static constexpr std::uint32_t notes = 4;

  std::uint32_t type;
  std::uintptr_t offset, address, physical_address, file_size, size;
  std::array<char, 8> rest;
};

/// The start of a `dl_phdr_info`.
struct elf_module {
  std::uintptr_t base;
  const char *name;
  const elf_segment *segments;
  std::uint16_t count;
};

/// Calls `visit` with the pointer behind each of the module's notes.
template <class Visit>
void for_each_anchor(const elf_module &module, Visit visit) {
  // The note's type is the version of the objects' layout.
  static constexpr struct {
    std::uint32_t name_size = 9, size = 4, type = 2;
    char name[12] = "pooltidy";
  } ours;
  asm volatile(".pushsection .note.pooltidy, \"a\", %note\n"
               ".balign 4\n"
               ".long 9, 4, 2\n"
               ".asciz \"pooltidy\"\n"
               ".balign 4\n"
               ".long 7f - .\n"
               ".popsection\n"
               ".pushsection .bss.pooltidy, \"aw\", %nobits\n"
               ".balign 8\n"
               "7: .zero 8\n"
               ".popsection");
  for (std::size_t i = 0; i < module.count; ++i) {
    const auto &segment = module.segments[i];
    if (segment.type != elf_segment::notes)
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto *notes = reinterpret_cast<char *>(module.base + segment.address);
    for (std::size_t end = sizeof ours; end + 4 <= segment.size; end += 4) {
      if (std::memcmp(notes + end - sizeof ours, &ours, sizeof ours) != 0)
        continue;
      std::int32_t offset = 0;
      std::memcpy(&offset, notes + end, sizeof offset);
      visit(*reinterpret_cast<std::atomic<global_table *> *>(notes + end +
                                                             offset));
    }
  }
}

/// Modules are listed oldest first, so racing threads agree on the first
/// anchor.
inline global_table &globals() {
  struct choice {
    std::unique_ptr<global_table> fresh = std::make_unique<global_table>();
    global_table *table = nullptr;
  } chosen;
  ::dl_iterate_phdr(
      [](::dl_phdr_info *info, std::size_t, void *data) {
        choice &made = *static_cast<choice *>(data);
        elf_module module{};
        std::memcpy(&module, info, sizeof module);
        for_each_anchor(module, [&](std::atomic<global_table *> &anchor) {
          global_table *unset = nullptr;
          if (made.table)
            anchor.compare_exchange_strong(unset, made.table);
          else if (anchor.compare_exchange_strong(made.table, made.fresh.get()))
            made.table = made.fresh.release();
        });
        return 0;
      },
      &chosen);
  // A linker script may have discarded the notes.
  static constinit global_table own{};
  return chosen.table ? *chosen.table : own;
}

#else

[[gnu::visibility("default")]] inline global_table &globals() {
  static constinit global_table table{};
  return table;
}

#endif

/// The one `T`, whose place in the table is `T::slot`. A child process calls
/// its `after_fork`, since the other threads are gone.
template <class T> class process_wide {
public:
  static T &get() {
    T *known = known_.load(std::memory_order_acquire);
    return known ? *known : find();
  }

private:
  [[gnu::noinline, gnu::cold]] static T &find() {
    auto fresh = std::make_unique<T>();
    void *found = nullptr;
    if (globals()[static_cast<std::size_t>(T::slot)].compare_exchange_strong(
            found, fresh.get()))
      found = fresh.release();
    if (!known_.exchange(static_cast<T *>(found)))
      ::pthread_atfork(nullptr, nullptr, [] { known_.load()->after_fork(); });
    return *static_cast<T *>(found);
  }

  static inline constinit std::atomic<T *> known_{nullptr};
};

} // namespace pooltidy::detail

#endif
