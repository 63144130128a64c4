// The whole runtime, but for <pooltidy/asio.h>. Each of these headers can also
// be included alone.

#ifndef POOLTIDY_RUNTIME_H
#define POOLTIDY_RUNTIME_H

#include <pooltidy/annotations.h>
#include <pooltidy/coroutine.h>
#include <pooltidy/errors.h>
#include <pooltidy/future.h>
#include <pooltidy/measurement.h>
#include <pooltidy/parallel_for.h>
#include <pooltidy/pool_options.h>
#include <pooltidy/resource_pool.h>
#include <pooltidy/sizing.h>
#include <pooltidy/task_group.h>
#include <pooltidy/task_local.h>
#include <pooltidy/thread_pool.h>
#include <pooltidy/timer.h>
#include <pooltidy/when_all.h>

#endif
