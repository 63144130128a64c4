// Declares as much of OpenTelemetry's API as the test uses.
namespace opentelemetry {
inline namespace v1 {
namespace nostd {
template <class T> struct unique_ptr {
  unique_ptr(unique_ptr &&);
  ~unique_ptr();
  T *release();
};
template <class T> struct shared_ptr {};
} // namespace nostd

namespace context {
struct Context {};
struct Token {
  ~Token();
};
struct RuntimeContext {
  static Context GetCurrent();
  static nostd::unique_ptr<Token> Attach(const Context &);
  static Context SetValue(const char *, bool, Context * = nullptr);
  static bool GetValue(const char *, Context * = nullptr);
};
} // namespace context

namespace trace {
struct Span;
struct Scope {
  Scope(const nostd::shared_ptr<Span> &);
  ~Scope();
};
struct Tracer {
  static nostd::shared_ptr<Span> GetCurrentSpan();
};
} // namespace trace
} // namespace v1
} // namespace opentelemetry
