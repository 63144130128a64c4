// Declares as much of dp::thread_pool as the test uses.
#include <future>

namespace dp {
template <class = void> struct thread_pool {
  explicit thread_pool(const unsigned & = std::thread::hardware_concurrency());
  ~thread_pool();
  template <class F, class... A>
  std::future<std::invoke_result_t<F, A...>> enqueue(F, A...) {}
  template <class F, class... A> void enqueue_detach(F &&, A &&...) {}
  void wait_for_tasks();
};
} // namespace dp
