// Optional annotations that tell pooltidy what the code cannot show.
//
// Each stands before the declaration that it describes (on a lambda, after the
// parameters) and takes constant expressions. They expand to nothing outside
// analysis, so they never change the generated code. Needs C++11.
//
//   POOLTIDY_THREADS(8) Executor requests{config.threads};
//   pool.post([]() POOLTIDY_LONG_RUNNING { serve(); });

#ifndef POOLTIDY_ANNOTATIONS_H
#define POOLTIDY_ANNOTATIONS_H

#if defined(__clang_analyzer__) || defined(POOLTIDY_DETAIL_ANALYSIS)
#define POOLTIDY_DETAIL_ANNOTATE(...) __attribute__((annotate(__VA_ARGS__)))
#else
#define POOLTIDY_DETAIL_ANNOTATE(...)
#endif

/// This thread pool has `n` threads.
#define POOLTIDY_THREADS(n) POOLTIDY_DETAIL_ANNOTATE("pooltidy.threads", n)

/// This connection pool has `n` connections.
#define POOLTIDY_CAPACITY(n) POOLTIDY_DETAIL_ANNOTATE("pooltidy.capacity", n)

/// At most `tn` threads use this connection pool at once, each holding at most
/// `cm` connections.
#define POOLTIDY_DEMAND(tn, cm)                                                \
  POOLTIDY_DETAIL_ANNOTATE("pooltidy.demand", tn, cm)

/// This thread pool has `cores` cores, and a typical task computes for
/// `compute_ms` and waits for `wait_ms`.
#define POOLTIDY_WORKLOAD(cores, compute_ms, wait_ms)                          \
  POOLTIDY_DETAIL_ANNOTATE("pooltidy.workload", cores, compute_ms, wait_ms)

/// A typical task on this thread pool takes `response_ms`, of which it spends
/// `bottleneck_ms` in something that serves `parallelism` tasks at once.
#define POOLTIDY_BOTTLENECK(response_ms, bottleneck_ms, parallelism)           \
  POOLTIDY_DETAIL_ANNOTATE("pooltidy.bottleneck", response_ms, bottleneck_ms,  \
                           parallelism)

/// This function or lambda keeps its thread for a long time.
#define POOLTIDY_LONG_RUNNING POOLTIDY_DETAIL_ANNOTATE("pooltidy.long_running")

/// This thread-local is meant to outlive the tasks that use it.
#define POOLTIDY_PER_THREAD POOLTIDY_DETAIL_ANNOTATE("pooltidy.per_thread")

#endif
