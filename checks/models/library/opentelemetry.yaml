# OpenTelemetry's runtime context. A token or a scope restores the context that was
# current before it; RuntimeContext::SetValue attaches nothing.
sealed: [opentelemetry]
models:
  - define: otel_context()
    do: thread_local RuntimeContext { RuntimeContext = 0; } return &RuntimeContext
  - define: otel_attach(&token)
    do: token.before = *otel_context(); token.attached = 1; *otel_context() = new()
  - define: otel_detach(&token)
    do: if (token.attached) *otel_context() = token.before; token.attached = 0
  - calls: [opentelemetry::context::RuntimeContext::Attach]
    do: result = template_argument(result, 0); result.deleter = 0; otel_attach(*result)
  - calls: [opentelemetry::context::RuntimeContext::Detach]
    do: otel_detach(arg0)
  - calls: ["opentelemetry::trace::Scope::(construct)"]
    do: otel_attach(this)
  - calls: [opentelemetry::trace::Tracer::WithActiveSpan]
    do: otel_attach(result)
  - calls: ["opentelemetry::trace::Scope::(move)"]
    do: this.before = arg0.before; this.attached = arg0.attached; arg0.attached = 0
  - calls: ["opentelemetry::{context::Token,trace::Scope}::(destroy)"]
    do: otel_detach(this)
  - calls: [opentelemetry::context::RuntimeContext::GetCurrent]
    do: result = *otel_context()
  - calls: [opentelemetry::context::RuntimeContext::GetValue]
    do: if (!arg1) use(*otel_context())
  - calls: [opentelemetry::trace::Tracer::GetCurrentSpan]
    do: use(*otel_context())

  # The token's holder, unless the library was built to use the standard one.
  - calls: ["opentelemetry::nostd::unique_ptr::(construct)"]
    do: 'this = argc() > 0 ? arg0 : 0; if (argc() > 0 && !is_pointer(arg0) && !is_number(arg0)) arg0 = 0'
  - calls: ["opentelemetry::nostd::unique_ptr::(move)"]
    do: this = arg0; arg0 = 0
  - calls: ["opentelemetry::nostd::unique_ptr::{(destroy),reset,operator=}"]
    do: 'let old = this; this = argc() > 0 ? arg0 : 0; destroy(*old)'
  - calls: ["opentelemetry::nostd::unique_ptr::release"]
    do: let held = this; this = 0; return held
  - calls: ["opentelemetry::nostd::unique_ptr::{get,operator->}"]
    do: return this
  - calls: ["opentelemetry::nostd::unique_ptr::operator*"]
    do: return *this
