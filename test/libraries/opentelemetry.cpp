// OpenTelemetry's context lasts as long as its token, and stays on its thread.
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <opentelemetry.h>
#include <thread_pool/thread_pool.h>

using namespace opentelemetry;
using context::RuntimeContext;
using Span = nostd::shared_ptr<trace::Span>;

void spanStaysWithTheSubmitter(Span span) {
  dp::thread_pool pool(2);
  trace::Scope active(span);
  pool.enqueue_detach([] { trace::Tracer::GetCurrentSpan(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'RuntimeContext{{.*}} [pool-thread-local-lost]
}

void contextIsCarried(Span span) {
  dp::thread_pool pool(2);
  trace::Scope active(span);
  for (int i = 0; i < 8; ++i)
    pool.enqueue_detach([carried = RuntimeContext::GetCurrent()] {
      auto token = RuntimeContext::Attach(carried);
      trace::Tracer::GetCurrentSpan();
    });
}

void nothingStaysAttached(context::Context given) {
  dp::thread_pool pool(2);
  pool.enqueue_detach([] { RuntimeContext::SetValue("audit", true); });
  pool.enqueue_detach([&] { RuntimeContext::Attach(given); });
  pool.enqueue_detach([] { RuntimeContext::GetValue("audit"); });
}

void tokenOutlivesTheTask(context::Context given) {
  dp::thread_pool pool(2);
  pool.enqueue_detach([&] {
    RuntimeContext::Attach(given).release();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'RuntimeContext{{.*}} [pool-thread-local-leak]
  });
  pool.enqueue_detach([] { RuntimeContext::GetValue("audit"); });
}
