// Declares as much of CTPL as the test uses.
#include <future>

namespace ctpl {
struct thread_pool {
  thread_pool();
  thread_pool(int);
  ~thread_pool();
  void resize(int);
  template <class F, class... A>
  std::future<std::invoke_result_t<F, int, A...>> push(F &&, A &&...) {}
};
} // namespace ctpl
