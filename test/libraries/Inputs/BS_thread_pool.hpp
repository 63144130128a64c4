// Declares as much of BS::thread_pool 3.5, 4.1 and 5.1 as the test uses.
#include <future>
#include <optional>
#include <vector>

namespace BS {
#if VERSION == 3
template <class T> struct multi_future {
  void wait() const;
};
struct thread_pool {
  thread_pool(unsigned = 0);
  ~thread_pool();
  template <class F, class... A> void push_task(F &&, A &&...) {}
  template <class F, class... A>
  std::future<std::invoke_result_t<F, A...>> submit(F &&, A &&...) {}
  template <class F> multi_future<void> parallelize_loop(int, F &&, size_t = 0) {}
  void wait_for_tasks();
};
#else
template <class T> struct multi_future : std::vector<std::future<T>> {
  void wait() const;
};
#if VERSION == 5
enum class tp : unsigned char { none = 0, wait_deadlock_checks = 4 };
template <tp = tp::none>
#endif
struct thread_pool {
  thread_pool();
  explicit thread_pool(size_t);
  ~thread_pool();
  template <class F> void detach_task(F &&) {}
  template <class F> std::future<std::invoke_result_t<F>> submit_task(F &&) {}
  template <class F> void detach_sequence(int, int, F &&) {}
  template <class F> void detach_loop(int, int, F &&, size_t = 0) {}
  template <class F> multi_future<void> submit_loop(int, int, F &&, size_t = 0) {}
  void reset(size_t);
  void wait();
};
#endif

#if VERSION == 4
namespace this_thread {
struct thread_info_pool {
  std::optional<thread_pool *> operator()() const;
};
inline thread_local thread_info_pool get_pool;
} // namespace this_thread
#elif VERSION == 5
using wdc_thread_pool = thread_pool<tp::wait_deadlock_checks>;
struct this_thread {
  static std::optional<void *> get_pool();
};
#endif
} // namespace BS
