// OpenEXR's IlmThread, whose only wait is a group's destructor.
// RUN: %check_pooltidy %s -- -isystem /usr/include/OpenEXR -isystem /usr/include/Imath

#include <IlmThreadPool.h>

using IlmThread::Task, IlmThread::TaskGroup, IlmThread::ThreadPool;

struct Tile : Task {
  using Task::Task;
  void execute() override {}
};

struct Frame : Task {
  Frame(TaskGroup *group, ThreadPool &pool) : Task(group), pool(pool) {}
  void execute() override {
    TaskGroup tiles;
    pool.addTask(new Tile(&tiles));
  }
  ThreadPool &pool;
};

static void noThreadsRunsInline() {
  ThreadPool pool;
  TaskGroup frames;
  pool.addTask(new Frame(&frames, pool));
}

static void spareWorker() {
  ThreadPool pool(2);
  TaskGroup frames;
  pool.addTask(new Frame(&frames, pool));
}

struct GlobalFrame : Task {
  using Task::Task;
  void execute() override {
    TaskGroup tiles;
    ThreadPool::addGlobalTask(new Tile(&tiles));
  }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'globalThreadPool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
};

static void nested() {
  ThreadPool::globalThreadPool().setNumThreads(1);
  TaskGroup frames;
  ThreadPool::addGlobalTask(new GlobalFrame(&frames));
}

int main() {
  noThreadsRunsInline();
  spareWorker();
  nested();
}
