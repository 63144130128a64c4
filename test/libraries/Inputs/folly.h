// Declares as much of folly as the test uses.
#include <chrono>
#include <coroutine>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace folly {
template <class> struct Function {
  template <class F> Function(F) {}
  Function(Function &&);
  ~Function();
};
using Func = Function<void()>;
struct Executor {
  virtual ~Executor();
  virtual void add(Func) = 0;
};
template <class E = Executor> struct ExecutorKeepAlive {
  ExecutorKeepAlive(E *);
  E *operator->() const;
};
struct ThreadPoolExecutor : Executor {
  void setNumThreads(size_t);
  void join();
};
struct CPUThreadPoolExecutor : ThreadPoolExecutor {
  explicit CPUThreadPoolExecutor(size_t);
  explicit CPUThreadPoolExecutor(std::pair<size_t, size_t>);
  void add(Func) override;
};
struct IOThreadPoolExecutor : ThreadPoolExecutor {
  explicit IOThreadPoolExecutor(size_t);
  void add(Func) override;
};
struct ThreadedExecutor : Executor {
  ThreadedExecutor();
  void add(Func) override;
};
struct InlineExecutor : Executor {
  static InlineExecutor &instance();
  void add(Func) override;
};
ExecutorKeepAlive<> getGlobalCPUExecutor();
namespace detail {
struct SerialExecutorImpl : Executor {
  static ExecutorKeepAlive<SerialExecutorImpl> create(ExecutorKeepAlive<>);
  void add(Func) override;
};
} // namespace detail
using SerialExecutor = detail::SerialExecutorImpl;

template <class T> struct Future {
  template <class F> Future<int> thenValue(F &&) && {}
  Future via(ExecutorKeepAlive<>) &&;
  T get() &&;
  T get(std::chrono::microseconds) &&;
};
template <class T> struct SemiFuture {
  T get() &&;
};
template <class T> struct Promise {
  Promise();
  SemiFuture<T> getSemiFuture();
  void setValue(T);
};
template <class F> Future<int> via(ExecutorKeepAlive<>, F &&) {}
template <class T> Future<T> makeFuture(T &&);
template <class Futures> SemiFuture<int> collectAll(Futures &&) {}

namespace coro {
struct Awaitable {
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  int await_resume();
};
template <class T> struct TaskWithExecutor : Awaitable {
  SemiFuture<T> start() &&;
};
template <class T> struct Task : Awaitable {
  struct promise_type {
    Task get_return_object();
    std::suspend_always initial_suspend();
    std::suspend_always final_suspend() noexcept;
    void return_value(T);
    void unhandled_exception();
  };
};
namespace detail::adl {
struct WithExecutorFunction {
  template <class T> TaskWithExecutor<T> operator()(ExecutorKeepAlive<>, Task<T>) const;
};
} // namespace detail::adl
struct blocking_wait_fn {
  template <class A> int operator()(A &&) const;
};
inline constexpr detail::adl::WithExecutorFunction co_withExecutor;
inline constexpr blocking_wait_fn blockingWait;
} // namespace coro

template <bool = true> struct Baton {
  Baton();
  void post();
  void wait();
};
template <class T, class Tag = void> struct ThreadLocal {
  ThreadLocal();
  T &operator*() const;
  std::vector<T> accessAllThreads() const;
};
struct RequestContext {
  static RequestContext *get();
  static std::shared_ptr<RequestContext> create();
  static std::shared_ptr<RequestContext> saveContext();
  bool hasContextData(const std::string &) const;
};
struct RequestContextSaverScopeGuard {
  ~RequestContextSaverScopeGuard();
};
struct RequestContextScopeGuard : RequestContextSaverScopeGuard {
  RequestContextScopeGuard();
  explicit RequestContextScopeGuard(const std::shared_ptr<RequestContext> &);
};
} // namespace folly
