// Apache Arrow's thread pools, futures and task groups.
// RUN: %check_pooltidy %s -- -I%S/Inputs
// Only the command reports the faults that involve a global.
// RUN: %exits 1 %pooltidy check %s -- -std=c++20 -w -I%S/Inputs -DGLOBALS | FileCheck %s --check-prefix=GLOBAL

#include <arrow.h>

using arrow::Status;
using arrow::internal::TaskGroup;
using arrow::internal::ThreadPool;

void statusBlocksToo() {
  auto pool = ThreadPool::Make(1).ValueOrDie();
  (void)pool->Spawn([&] {
    auto child = pool->Submit([](int n) { return n; }, 1).ValueOrDie();
    (void)child.status();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void spareWorker() {
  auto pool = ThreadPool::Make(2).ValueOrDie();
  (void)pool->Spawn([&] { pool->Submit([] { return 1; }).ValueOrDie().Wait(); });
}

void timedWait() {
  auto pool = ThreadPool::Make(1).ValueOrDie();
  (void)pool->Spawn(
      [&] { pool->Submit([] { return 1; }).ValueOrDie().Wait(0.5); });
}

void inlineOnAWorker() {
  auto pool = ThreadPool::Make(1).ValueOrDie();
  (void)pool->Spawn([&] {
    if (!pool->OwnsThisThread())
      pool->Submit([] { return 1; }).ValueOrDie().Wait();
  });
}

static arrow::Future<int> readAsync() {
  auto *io = arrow::io::default_io_context().executor();
  return io->Submit([] { return 1; }).ValueOrDie().Then([](int n) {
    return n + 1;
  });
}

#ifdef GLOBALS
void ioTaskWaitsForARead() {
  for (int i = 0; i < 8; ++i)
    (void)arrow::io::default_io_context().executor()->Spawn([] {
      (void)readAsync().result();
      // GLOBAL: :[[@LINE-1]]:{{.*}} warning: {{.*}}'io_thread_pool{{.*}} [pool-nested-wait]
    });
}
#endif

void cpuTaskWaitsForARead(int files) {
  for (int i = 0; i < files; ++i)
    (void)arrow::internal::GetCpuThreadPool()->Spawn([] { readAsync().Wait(); });
}

void continuationReadsAFinishedFuture() {
  auto pool = ThreadPool::Make(1).ValueOrDie();
  (void)pool->Spawn([&] {
    auto child = pool->Submit([] { return 1; }).ValueOrDie();
    (void)child.Then([child](int) { return child.result(); });
  });
}

void futureFinishedByHand() {
  auto pool = ThreadPool::Make(1).ValueOrDie();
  (void)pool->Spawn([&] {
    auto done = arrow::Future<int>::Make();
    (void)pool->Spawn([done]() mutable { done.MarkFinished(1); });
    done.Wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void threadedGroup() {
  auto pool = ThreadPool::Make(1).ValueOrDie();
  (void)pool->Spawn([&] {
    auto group = TaskGroup::MakeThreaded(pool.get());
    group->Append([] { return Status::OK(); });
    (void)group->Finish();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void serialGroup() {
  auto pool = ThreadPool::Make(1).ValueOrDie();
  (void)pool->Spawn([] {
    auto group = TaskGroup::MakeSerial();
    group->Append([] { return Status::OK(); });
    (void)group->Finish();
  });
}

void waitsForIdle() {
  auto pool = ThreadPool::Make(8).ValueOrDie();
  (void)pool->Spawn([&] {
    pool->WaitForIdle();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}
