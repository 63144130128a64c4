// Declares as much of Apache Arrow as the test uses.
#include <memory>
#include <vector>

namespace arrow {
struct Status {
  static Status OK();
};
template <class T> struct Result {
  Result(T &&);
  Result(const Result &);
  ~Result();
  T ValueOrDie() &&;
};
template <class T = int> struct Future {
  static Future Make();
  void MarkFinished(Result<T>);
  template <class F> Future Then(F) const {}
  const Result<T> &result() const;
  const Status &status() const;
  void Wait() const;
  bool Wait(double) const;
};
Status SetCpuThreadPoolCapacity(int);

namespace internal {
struct Executor {
  template <class F> Status Spawn(F &&) {}
  template <class F, class... A> Result<Future<>> Submit(F &&, A &&...) {}
  virtual bool OwnsThisThread();
};
struct ThreadPool : Executor {
  static Result<std::shared_ptr<ThreadPool>> Make(int);
  void WaitForIdle();
};
ThreadPool *GetCpuThreadPool();
struct TaskGroup {
  static std::shared_ptr<TaskGroup> MakeSerial();
  static std::shared_ptr<TaskGroup> MakeThreaded(Executor *);
  template <class F> void Append(F &&) {}
  virtual Status Finish() = 0;
};
} // namespace internal

namespace io {
struct IOContext {
  arrow::internal::Executor *executor() const;
};
const IOContext &default_io_context();
} // namespace io
} // namespace arrow
