# Qt's threads, pools and synchronisation.
sealed: ["Q{Thread,ThreadPool,ThreadStorage,Runnable,Semaphore,WaitCondition,DeadlineTimer,BasicMutex,Mutex,RecursiveMutex,ReadWriteLock}",
         "Q{Mutex,Read,Write}Locker", QMetaObject::invokeMethod, QTimer::singleShot,
         "Q{Future,FutureInterface,FutureInterfaceBase,FutureWatcher,FutureWatcherBase,FutureSynchronizer,Promise}", "Qt{Concurrent,Future}"]
models:
  - define: qt_global_pool()
    do: static globalInstance { executor(globalInstance, cores(), "renews"); globalInstance.limit = cores(); } return &globalInstance
  - calls: [QThreadPool::globalInstance]
    do: return qt_global_pool()
  - calls: ["QThreadPool::(construct)"]
    do: executor(this, cores(), "renews"); this.limit = cores()
  - calls: [QThreadPool::setMaxThreadCount]
    do: 'this.limit = arg0; executor(this, certainly(arg0 < 1) ? 1 : arg0)'
  - calls: [QThreadPool::maxThreadCount]
    do: return this.limit
  # A worker that gives up its place can be followed by any number that do the same.
  - calls: [QThreadPool::releaseThread]
    do: 'executor(this, on_worker(this) || certainly(threads(this) < 0) ? -1 : threads(this) + 1)'
  - calls: [QThreadPool::reserveThread]
    do: if (!certainly(threads(this) < 2)) executor(this, threads(this) - 1)
  - calls: [QThreadPool::contains]
    do: if (certainly(arg0 == qt_current_thread())) return on_worker(this)
  - calls: [QThreadPool::waitForDone]
    do: if (argc() == 0 || qt_is_forever(arg0)) { drain(this); return 1; } pause()
  - calls: ["QThreadPool::(destroy)"]
    do: drain(this)
  - calls: ["QThreadPool::set{ExpiryTimeout,StackSize,ThreadPriority}"]
    do: ""

  - calls: ["QRunnable::(construct)"]
    do: this.work = 0; this.deletes = 1
  - calls: [QRunnable::create]
    do: let made = new(); made->work = pack(0); return made
  - calls: [QRunnable::run]
    do: if (this.work) invoke(*this.work)
  - calls: [QRunnable::setAutoDelete]
    do: this.deletes = arg0
  - define: qt_runnable()
    do: if (!is_callable(arg0)) return arg0; let made = new(); made->work = pack(0, 1); return made
  - define: qt_run(runnable)
    do: >
      if (certainly(runnable->work)) { invoke(*runnable->work); destroy(*runnable->work); }
      else { call_method(*runnable, "run"); if (certainly(runnable->deletes)) destroy(*runnable); }
  - calls: [QThreadPool::start]
    do: let task = qt_runnable(); if (certainly(arg1 > 0)) submit(this, "unordered") { qt_run(task); } else submit(this) { qt_run(task); }
  - calls: ["QThreadPool::{tryStart,startOnReservedThread}"]
    do: if (calls("tryStart") && unknown()) return 0; let task = qt_runnable(); submit(this, "rejects") { qt_run(task); } return 1
  - calls: [QThreadPool::tryTake]
    do: help(this, "isolated")

  # A future points to a state. Waiting runs its own queued task, but neither the
  # pending parts of a map nor the futures that it comes after.
  - define: qt_finish(state)
    do: while (!state->ready) block(); wait_for_zero(state->pending)
  - define: qt_await(state)
    do: >
      if (!state) return;
      if (state->task) steal(state->task);
      for (earlier : state->after) qt_finish(&earlier);
      qt_finish(state)
  - define: qt_follow(state, earlier)
    do: 'if (earlier) { for (each : earlier->after) push_back(state->after, &each); push_back(state->after, earlier); }'
  - define: qt_has_pool()
    do: return is_pointer(arg0) && is(*arg0, "QThreadPool")
  # Qt 5 takes an object before its method. A continuation with no pool or
  # policy of its own is run by the task that it follows.
  - calls: [QtConcurrent::run]
    do: >
      let at = qt_has_pool(); let state = new(); let work = 0; let method = 0;
      if (is_callable(arg(at)) || !is_callable(arg(at + 1))) work = pack(at); else method = clone(arg(at + 1));
      let object = method ? clone(arg(at)) : 0;
      let first = method && argc() > at + 2 ? clone(arg(at + 2)) : new();
      let second = method && argc() > at + 3 ? clone(arg(at + 3)) : new();
      state->pool = at ? arg0 : qt_global_pool(); state->first = state;
      let task = submit(*state->pool) {
        if (work) run_into(state, *work);
        else { catching() { state->value = clone(invoke(*method, *object, *first, *second)); } state->ready = 1; signal(); }
        for (next : state->continuations) qt_continue(&next, next.work, next.earlier);
      }
      state->task = task; return state
  - calls: [QtConcurrent::task]
    do: result.work = pack(0); result.given = 0; result.pool = qt_global_pool()
  - calls: [QtConcurrent::QTaskBuilder::onThreadPool]
    do: this.pool = &arg0
  - calls: [QtConcurrent::QTaskBuilder::withPriority]
    do: ""
  - calls: [QtConcurrent::QTaskBuilder::withArguments]
    do: result.work = this.work; result.given = pack(0); result.pool = this.pool
  - calls: [QtConcurrent::QTaskBuilder::spawn]
    do: >
      let work = this.work; let given = this.given; let state = new();
      let task = submit(*this.pool) {
        catching() { if (given) apply(*work, *given); else state->value = clone(invoke(*work)); }
        state->ready = 1; signal();
      }
      state->task = task; state->pool = this.pool; return state
  - define: qt_map()
    do: >
      let first = qt_has_pool(); let pool = first ? arg0 : qt_global_pool();
      let is_whole = is_callable(arg(first + 1));
      let work = pack(first + 2 - is_whole, 1); let state = new();
      state->ready = 1; state->pool = pool;
      for (each : *(is_whole ? &arg(first) : container_of(arg(first)))) {
        state->pending += 1;
        submit(*pool) { catching() { invoke(*work, each); } state->pending -= 1; signal(); }
      }
      return state
  - calls: ["QtConcurrent::{map,mapped,mappedReduced,filter,filtered,filteredReduced}"]
    do: return qt_map()
  - calls: ["QtConcurrent::blocking{Map,Mapped,MappedReduced,Filter,Filtered,FilteredReduced}"]
    do: qt_finish(qt_map())

  - calls: ["QFuture::{(construct),operator=}"]
    do: 'this = argc() > 0 && is(arg0, "QFuture") ? arg0 : 0'
  - calls: [QFuture::waitForFinished, QFutureWatcherBase::waitForFinished, "QFuture::{results,begin,constBegin}"]
    do: qt_await(this)
  - calls: ["QFuture::{result,resultAt,takeResult}", "QFutureWatcher::{result,resultAt}"]
    do: if (certainly(this->promised)) { while (!this->value && !this->ready) block(); } else qt_await(this); return *this->value
  - calls: ["QFuture::(range)"]
    do: qt_await(this); return *unknown()
  - calls: ["QFuture::{isFinished,isRunning}", "QFutureWatcherBase::{isFinished,isRunning}"]
    do: 'let finished = this->ready && this->pending <= 0; return calls("isFinished") ? finished : !finished'
  # A continuation takes its turn on the pool that runs what it follows.
  - calls: [QFuture::then]
    do: >
      let work = pack(argc() - 1); let earlier = this; let state = new();
      let pool = qt_has_pool() ? arg0 : earlier->pool;
      qt_follow(state, earlier); state->pool = pool;
      if (argc() == 1 && certainly(earlier->ready && earlier->pending <= 0)) { invoke(*work, *earlier->value); state->ready = 1; }
      else if (!certainly(pool) || (argc() > 1 && is_pointer(arg0) && !qt_has_pool())) state->ready = 1;
      else if (argc() == 1 && certainly(earlier->first)) {
        state->first = earlier->first; state->work = work; state->earlier = earlier;
        push_back(state->first->continuations, state); submit(*pool) {}
      } else submit(*pool) { qt_continue(state, work, earlier); }
      return state
  - define: qt_continue(state, work, earlier)
    do: catching() { state->value = clone(invoke(*work, *earlier->value)); } state->ready = 1; signal()
  - calls: ["QFuture::{onFailed,onCanceled}"]
    do: let state = new(); state->ready = 1; state->pool = this->pool; qt_follow(state, this); return state
  - define: qt_follow_argument(state, position)
    do: if (argc() > position) qt_follow(state, arg(position))
  - calls: [QtFuture::whenAll]
    do: >
      let state = new(); state->ready = 1;
      if (!is(arg0, "QFuture")) for (each : *container_of(arg0)) qt_follow(state, each);
      else { qt_follow(state, arg0); qt_follow_argument(state, 1); qt_follow_argument(state, 2); qt_follow_argument(state, 3); }
      return state
  - calls: [QFutureWatcher::setFuture]
    do: this = arg0
  - calls: [QFutureWatcher::future, QPromise::future]
    do: return this
  - calls: ["QFutureSynchronizer::(construct)"]
    do: clear(this); if (argc() > 0) push_back(this, clone(arg0))
  - calls: [QFutureSynchronizer::addFuture]
    do: push_back(this, clone(arg0))
  - calls: ["QFutureSynchronizer::{waitForFinished,(destroy)}"]
    do: 'for (each : this) qt_await(each)'
  - calls: [QFutureSynchronizer::clearFutures]
    do: clear(this)
  - calls: ["QPromise::{(construct),(supply)}"]
    do: this = new(); this->promised = 1
  - calls: ["QFutureInterface{,Base}::(construct)"]
    do: this = new()
  - calls: [QFutureInterface::future]
    do: return this
  - calls: [QFutureInterface::reportResult]
    do: if (!is_pointer(arg0)) this->value = clone(arg0); signal()
  - calls: ["QFutureInterface{,Base}::reportFinished"]
    do: this->ready = 1; signal()
  - calls: [QFutureInterfaceBase::waitForFinished]
    do: qt_await(this)
  - calls: ["QFutureInterfaceBase::{reportStarted,setProgress*}"]
    do: ""
  - calls: ["QPromise::(move)"]
    do: this = arg0; arg0 = 0
  - calls: [QPromise::addResult]
    do: use(arg0); this->value = clone(arg0); signal()
  - calls: ["QPromise::{finish,setException}"]
    do: this->ready = 1; signal()

  # A deadline's value is -1 if it never comes.
  - calls: ["QDeadlineTimer::(construct)"]
    do: 'this = is(arg0, "QDeadlineTimer::ForeverConstant") ? -1 : arg0'
  - define: qt_is_forever(limit)
    do: return certainly(limit < 0 || limit == 2147483647)

  - calls: ["QThread::(construct)"]
    do: this.work = 0; this.thread = 0; this.interrupted = 0; this.home = qt_home()
  - calls: [QThread::create]
    do: let made = new(); made->work = pack(0); return made
  - calls: [QThread::start]
    do: >
      let self = &this; let work = this.work;
      this.thread = spawn() {
        this_thread()->object = self;
        if (certainly(work)) invoke(*work); else call_method(*self, "run");
        this_thread()->finished = 1; signal();
      }
  - calls: [QThread::wait]
    do: if (qt_is_forever(arg0)) { join_thread(this.thread); return 1; } pause(); return this.thread->finished
  - calls: ["QThread::{isFinished,isRunning}"]
    do: 'return this.thread && (calls("isFinished") ? this.thread->finished : !this.thread->finished)'
  - calls: [QThread::requestInterruption]
    do: this.interrupted = 1; signal()
  - calls: [QThread::isInterruptionRequested]
    do: return this.interrupted
  - define: qt_current_thread()
    do: >
      if (qt_is_in_loop()) return current_executor()->home;
      return certainly(this_thread()->object) ? this_thread()->object : this_thread()
  - calls: [QThread::currentThread]
    do: return qt_current_thread()
  - calls: [QThread::currentThreadId]
    do: return this_thread()
  - calls: [QThread::idealThreadCount]
    do: return cores()
  - calls: ["QThread::{sleep,msleep,usleep,yieldCurrentThread}"]
    do: pause("sleep")

  # A thread's event loop is an executor of one, for the objects that were made or moved there.
  - define: qt_main_thread()
    do: static application {} return &application
  - define: qt_is_in_loop()
    do: return current_executor() && certainly(current_executor()->home)
  - define: qt_home()
    do: >
      if (current_executor()) return qt_is_in_loop() ? current_executor()->home : 0;
      return certainly(this_thread()->object) ? this_thread()->object : qt_main_thread()
  - calls: ["QObject::(construct)"]
    do: this.home = qt_home()
  - calls: [QObject::moveToThread]
    do: this.home = arg0
  - calls: [QObject::thread]
    do: if (certainly(this.home)) return this.home
  - calls: [QCoreApplication::instance]
    do: static instance { instance.home = qt_main_thread(); } return &instance
  - calls: ["Q{Core,Gui,}Application::(construct)"]
    do: this.home = qt_main_thread(); this_thread()->object = this.home
  - calls: ["Q{Core,Gui,}Application::exec", "Q{Thread,EventLoop}::exec"]
    do: pause()
  - calls: ["Q{CoreApplication,EventLoop}::processEvents"]
    do: if (qt_is_in_loop()) help(*current_executor())
  - define: qt_post(home, work, object)
    do: >
      let state = new(); let loop = &home->events; executor(*loop, 1);
      if (!certainly(loop->home)) loop->home = home;
      submit(*loop) { catching() { invoke(*work, *object); } state->ready = 1; signal(); }
      return state
  - calls: [QTimer::singleShot]
    do: >
      let &work = arg(argc() - 1); let &context = arg(argc() - 2);
      if (!is_callable(work)) return;
      let home = is_pointer(context) ? context->home : qt_home();
      if (certainly(home)) qt_post(home, clone(work), box(context))
  # The types of connection are 0, automatic; 1, direct; 2, queued; and 3, blocking.
  - calls: [QMetaObject::invokeMethod]
    do: >
      if (!is_callable(arg1)) return;
      let home = arg0->home; let how = is(arg2, "Qt::ConnectionType") ? arg2 : 0;
      if (!certainly(home)) { let work = clone(arg1); let object = box(arg0); spawn("inherits") { invoke(*work, *object); } return; }
      if (how == 1 || (how == 0 && home == qt_home())) { invoke(arg1, arg0); return 1; }
      let state = qt_post(home, clone(arg1), box(arg0));
      if (how == 3) while (!state->ready) block();
      return 1

  - calls: ["Q{Basic,Recursive,}Mutex::lock", QReadWriteLock::lockForWrite]
    do: take_lock(this)
  - calls: ["Q{Basic,Recursive,}Mutex::unlock"]
    do: unlock(this)
  - calls: ["Q{Basic,Recursive,}Mutex::{tryLock,try_lock*}", QReadWriteLock::tryLockForWrite]
    do: return try_lock(this)
  - calls: [QReadWriteLock::lockForRead]
    do: lock(this, "shared")
  - calls: [QReadWriteLock::tryLockForRead]
    do: return try_lock_shared(this)
  - calls: [QReadWriteLock::unlock]
    do: unlock_either(this)
  - calls: ["Q{Mutex,Read,Write}Locker::{(construct),relock}"]
    do: >
      if (argc() > 0) this = arg0;
      this.owns = this != 0;
      if (this && is(this, "QReadLocker")) lock(*this, "shared"); else if (this) take_lock(*this)
  - calls: ["Q{Mutex,Read,Write}Locker::{(destroy),unlock}"]
    do: if (this.owns && is(this, "QReadLocker")) unlock(*this, "shared"); else if (this.owns) unlock(*this); this.owns = 0
  - calls: ["Q{Mutex,Read,Write}Locker::{mutex,readWriteLock}"]
    do: let mutex = this; return mutex
  - calls: [QWaitCondition::wait]
    do: if (qt_is_forever(arg1)) { sleep_on(*arg0); return 1; } doze_on(*arg0)
  - calls: ["QWaitCondition::{wakeOne,wakeAll,notify_one,notify_all}"]
    do: signal()
  - calls: ["QSemaphore::(construct)"]
    do: this.count = arg0; resources(this.count)
  - calls: [QSemaphore::acquire]
    do: acquire(this.count, arg0)
  - calls: [QSemaphore::tryAcquire]
    do: >
      if (argc() > 1 && qt_is_forever(arg1)) { acquire(this.count, arg0); return 1; }
      if (argc() > 1) pause();
      return try_acquire(this.count, arg0)
  - calls: ["QSemaphore::try_acquire{,_for,_until}"]
    do: if (argc() > 0) pause(); return try_acquire(this.count, 1)
  - calls: [QSemaphore::release]
    do: release(this.count, arg0)
  - calls: [QSemaphore::available]
    do: return this.count

  - calls: [QThreadStorage::setLocalData]
    do: construct(per_thread(this), arg0)
  - calls: [QThreadStorage::localData]
    do: return per_thread(this)
  - calls: [QThreadStorage::hasLocalData]
    do: return per_thread(this) != 0
