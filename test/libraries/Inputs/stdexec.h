// Declares as much of stdexec as the test uses.
namespace stdexec {
struct sender {};
namespace __clsur {
struct closure {
  friend sender operator|(sender &&, closure &&);
};
} // namespace __clsur
namespace __let {
struct __let_t {
  template <class F> __clsur::closure operator()(F) const {}
};
} // namespace __let
inline constexpr struct let_value_t : __let::__let_t {
} let_value{};
inline constexpr struct then_t {
  template <class F> sender operator()(sender &&, F) const {}
  template <class F> __clsur::closure operator()(F) const {}
} then{};
inline constexpr struct schedule_t {
  template <class Scheduler> sender operator()(Scheduler &&) const;
} schedule{};
inline constexpr struct just_t {
  sender operator()() const;
} just{};
inline constexpr struct starts_on_t {
  template <class Scheduler> sender operator()(Scheduler &&, sender &&) const;
} starts_on{};
inline constexpr struct when_all_t {
  template <class... Senders> sender operator()(Senders &&...) const;
} when_all{};
inline constexpr struct sync_wait_t {
  void operator()(sender &&) const;
} sync_wait{};
} // namespace stdexec

namespace experimental::execution {
namespace _pool_ {
struct _static_thread_pool {
  struct scheduler {};
  scheduler get_scheduler();
};
} // namespace _pool_
struct static_thread_pool : _pool_::_static_thread_pool {
  explicit static_thread_pool(unsigned);
};
} // namespace experimental::execution
namespace exec = experimental::execution;
