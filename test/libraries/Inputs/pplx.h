// Declares as much of cpprestsdk's pplx as the test uses.
#include <memory>
#include <vector>

namespace pplx {
struct scheduler_interface;
struct task_options {
  task_options();
  task_options(scheduler_interface &);
};
template <class T> struct task_completion_event {
  task_completion_event();
  bool set(T) const;
};
template <class T> struct task {
  template <class F> task then(F &&) const {}
  T get() const;
  void wait() const;
};
template <class F> task<int> create_task(F, task_options = task_options()) {}
template <class I>
task<int> when_all(I, I, const task_options & = task_options());
} // namespace pplx
