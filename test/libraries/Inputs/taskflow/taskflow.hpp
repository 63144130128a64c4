// Declares as much of Taskflow 4.1 as the test uses.
#include <future>
#include <string>
#include <tuple>

namespace tf {
struct Task {
  template <class... Tasks> Task &precede(Tasks &&...);
  template <class... Tasks> Task &succeed(Tasks &&...);
};
struct FlowBuilder {
  template <class F> Task emplace(F &&) {}
  template <class F, class G> std::tuple<Task, Task> emplace(F &&, G &&) {}
  template <class I, class F> Task for_each_index(I, I, I, F) {}
};
struct Taskflow : FlowBuilder {
  Taskflow();
};
struct Subflow : FlowBuilder {
  void join();
};
struct Runtime {
  template <class F> std::future<std::invoke_result_t<F>> async(F &&) {}
  void corun_all();
};
template <class T> struct Future : std::future<T> {};
struct Executor {
  explicit Executor(size_t = std::thread::hardware_concurrency());
  ~Executor();
  template <class F> std::future<std::invoke_result_t<F>> async(F &&) {}
  template <class F> void silent_async(F &&) {}
  template <class Name, class F> void silent_async(Name &&, F &&) {}
  Future<void> run(Taskflow &);
  template <class Graph> void corun(Graph &);
  template <class Test> void corun_until(Test &&) {}
  void wait_for_all();
  int this_worker_id() const;
};
} // namespace tf
