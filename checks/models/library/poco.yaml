# POCO. Active methods and results, scoped locks and adapters are read from their headers.
sealed: ["Poco::{ThreadPool,ActiveThreadPool,ActiveDispatcher,Thread,ThreadLocal,Task,TaskManager,Event,Semaphore,Condition,Mutex,FastMutex,SpinlockMutex,RWLock}",
         "Poco::{NotificationQueue,AutoPtr,SharedPtr,RefCountedObject,AtomicCounter,NestedDiagnosticContext,ObjectPool}",
         "Poco::Data::{SessionPool,Session}"]
models:
  # A pool has no queue: it grows to its maximum, and then start() throws.
  - calls: ["Poco::ThreadPool::(construct)"]
    do: executor(this, arg(1 + !is_number(arg0)), "rejects clears"); this.joining = 0
  - define: poco_default_pool()
    do: static defaultPool { executor(defaultPool, 16, "rejects clears"); } return &defaultPool
  - calls: [Poco::ThreadPool::defaultPool]
    do: return *poco_default_pool()
  - calls: [Poco::ThreadPool::addCapacity]
    do: executor(this, threads(this) + arg0)
  - calls: ["Poco::{,Active}ThreadPool::capacity"]
    do: return threads(this)
  # joinAll() holds the lock that start() needs, so a task that starts another
  # then waits for the whole pool. Only a join that follows at once is sure to overlap.
  - define: poco_start(&pool, &runnable)
    do: if (on_worker(pool) && pool.joining == 1) drain(pool); submit(pool) { catching() { call_method(runnable, "run"); } }
  - define: poco_join_all(&pool)
    do: if (just_submitted(pool)) { pool.joining = 1; drain(pool); pool.joining = 0; } else drain(pool)
  - calls: [Poco::ThreadPool::start]
    do: poco_start(this, arg0)
  - calls: [Poco::ThreadPool::startWithPriority]
    do: poco_start(this, arg1)
  - calls: [Poco::ThreadPool::joinAll]
    do: poco_join_all(this)
  - calls: ["Poco::{ThreadPool,ActiveThreadPool,ActiveDispatcher,Thread,TaskManager,NotificationQueue}::(destroy)", "Poco::ThreadPool::*"]
    do: ""

  # From 1.13, active methods run on a pool that queues.
  - calls: ["Poco::ActiveThreadPool::(construct)"]
    do: executor(this, arg(!is_number(arg0)), "clears")
  - calls: [Poco::ActiveThreadPool::defaultPool]
    do: static activePool { executor(activePool, cores() + 1, "clears"); } return activePool
  - calls: [Poco::ActiveThreadPool::start]
    do: let runnable = &arg0; submit(this) { catching() { call_method(*runnable, "run"); } }
  - calls: [Poco::ActiveThreadPool::joinAll]
    do: drain(this)
  - calls: ["Poco::ActiveDispatcher::(construct)"]
    do: this.dispatcher = new(); executor(*this.dispatcher, 1)
  - calls: [Poco::ActiveDispatcher::start]
    do: let runnable = arg0; submit(*this.dispatcher) { call_method(*runnable, "run"); }

  - calls: ["Poco::TaskManager::(construct)"]
    do: >
      if (argc() == 0) this.pool = poco_default_pool();
      else if (is(arg0, "Poco::ThreadPool")) this.pool = &arg0;
      else { this.pool = new(); executor(*this.pool, arg2, "rejects clears"); }
  - calls: [Poco::TaskManager::start]
    do: let task = arg0; submit(*this.pool) { catching() { call_method(*task, "runTask"); } }
  - calls: [Poco::TaskManager::joinAll]
    do: drain(*this.pool)
  - calls: [Poco::Task::run]
    do: call_method(this, "runTask")
  - calls: ["Poco::Task::{sleep,yield}", "Poco::Thread::{sleep,trySleep,yield}"]
    do: pause("sleep")

  - calls: ["Poco::Thread::(construct)"]
    do: this.thread = 0
  - calls: ["Poco::Thread::{start,startFunc}"]
    do: >
      let self = &this; let is_function = calls("startFunc") || (is_pointer(arg0) && is_callable(arg0));
      let work = is_function ? pack(0) : is(arg0, "Poco::SharedPtr") ? arg0 : &arg0;
      this.thread = spawn() {
        this_thread()->object = self;
        if (is_function) invoke(*work); else call_method(*work, "run");
        this_thread()->finished = 1; signal();
      }
  - calls: ["Poco::Thread::{join,tryJoin}"]
    do: if (argc() == 0) join_thread(this.thread); else { pause(); return this.thread->finished; }
  - calls: [Poco::Thread::isRunning]
    do: return this.thread && !this.thread->finished
  - calls: [Poco::Thread::current]
    do: if (certainly(this_thread()->object)) return this_thread()->object
  - calls: [Poco::Thread::currentTid]
    do: return this_thread()
  - calls: [Poco::Thread::tid]
    do: return this.thread
  - calls: [Poco::Environment::processorCount]
    do: return cores()

  # A server queues its connections for as many of a pool's threads as its parameters allow.
  - calls: ["Poco::Net::{TCP,HTTP}ServerParams::(construct)"]
    do: this.most = 0
  - calls: [Poco::Net::TCPServerParams::setMaxThreads]
    do: this.most = arg0
  - calls: ["Poco::Net::{TCP,HTTP}Server::(construct)"]
    do: >
      let factory = arg0; let most = arg(argc() - 1) ? arg(argc() - 1)->most : 0;
      let capacity = is(arg1, "Poco::ThreadPool") ? threads(arg1) : threads(*poco_default_pool());
      executor(this, certainly(most == 0) ? capacity : min(most, capacity), "unordered clears");
      let is_http = calls("HTTPServer");
      repeat(unknown()) {
        submit(this) {
          catching() {
            if (is_http) call_method(*call_method(*factory, "createRequestHandler"), "handleRequest");
            else call_method(*call_method(*factory, "createConnection"), "run");
          }
        }
      }
  - calls: ["Poco::Net::{TCP,HTTP}Server::{(destroy),*}"]
    do: ""

  # wait(ms) throws where tryWait(ms) gives false.
  - define: poco_time_out()
    do: if (calls("wait")) throw
  - calls: ["Poco::Event::(construct)"]
    do: this.set = 0; this.resets = arg0
  - calls: [Poco::Event::set]
    do: this.set = 1; signal()
  - calls: [Poco::Event::reset]
    do: this.set = 0
  - calls: ["Poco::Event::{wait,tryWait}"]
    do: >
      if (argc() == 0) { while (!this.set) block("untimed"); }
      else { pause(); if (!this.set) { poco_time_out(); return 0; } }
      if (this.resets) this.set = 0;
      return 1
  - calls: ["Poco::Semaphore::(construct)"]
    do: this.count = arg0; resources(this.count)
  - calls: [Poco::Semaphore::set]
    do: release(this.count, 1)
  - calls: ["Poco::Semaphore::{wait,tryWait}"]
    do: >
      if (argc() == 0) { acquire(this.count, 1); return; }
      pause(); if (try_acquire(this.count, 1)) return 1;
      poco_time_out(); return 0
  - calls: ["Poco::Condition::{wait,tryWait}"]
    do: if (argc() == 1) sleep_on(arg0); else { doze_on(arg0); if (unknown()) return 1; poco_time_out(); return 0; }
  - calls: ["Poco::Condition::{signal,broadcast}"]
    do: signal()
  - calls: ["Poco::{,Fast,Spinlock,Named}Mutex::lock", Poco::RWLock::writeLock]
    do: >
      if (argc() == 0) take_lock(this);
      else if (unknown()) throw;
      else if (is_recursive(this)) lock(this, "tried recursive");
      else lock(this, "tried")
  - calls: ["Poco::{,Fast,Spinlock,Named}Mutex::tryLock", Poco::RWLock::tryWriteLock]
    do: return try_lock(this)
  - calls: ["Poco::{,Fast,Spinlock,Named}Mutex::unlock"]
    do: unlock(this)
  - calls: [Poco::RWLock::readLock]
    do: lock(this, "shared")
  - calls: [Poco::RWLock::tryReadLock]
    do: return try_lock_shared(this)
  - calls: [Poco::RWLock::unlock]
    do: unlock_either(this)
  - calls: ["Poco::AtomicCounter::{(construct),operator=}"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["Poco::AtomicCounter::{value,operator T}"]
    do: return this
  - calls: [Poco::AtomicCounter::operator!]
    do: return !this
  - calls: ["Poco::AtomicCounter::{operator++,operator--}"]
    do: 'let old = this; let step = calls("operator++") ? 1 : -1; this += step; return argc() == 0 ? old + step : old'

  - calls: ["Poco::NotificationQueue::(construct)"]
    do: clear(this); this.woken = 0
  - calls: [Poco::NotificationQueue::defaultQueue]
    do: static defaultQueue { clear(defaultQueue); } return defaultQueue
  - calls: [Poco::NotificationQueue::enqueueNotification]
    do: push_back(this, box(arg0)); signal()
  - calls: [Poco::NotificationQueue::enqueueUrgentNotification]
    do: push_front(this, box(arg0)); signal()
  - calls: ["Poco::NotificationQueue::{dequeue,waitDequeue}Notification"]
    do: >
      if (argc() > 0) pause();
      else if (calls("waitDequeueNotification")) while (this.size == 0 && !this.woken) block("untimed");
      if (this.size == 0) return 0;
      let taken = *front(this); pop_front(this); return taken
  - calls: [Poco::NotificationQueue::wakeUpAll]
    do: this.woken = 1; signal()
  - calls: [Poco::NotificationQueue::size]
    do: return this.size
  - calls: [Poco::NotificationQueue::empty]
    do: return this.size == 0

  # References are not counted, so what they share is never seen to be destroyed.
  - calls: ["Poco::RefCountedObject::{(construct),(destroy),*}", "Poco::{Auto,Shared}Ptr::(destroy)"]
    do: ""
  - calls: ["Poco::{Auto,Shared}Ptr::{(construct),(copy),(move),operator=,assign,reset}"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["Poco::{Auto,Shared}Ptr::{get,operator->,operator T,duplicate,cast,unsafeCast}"]
    do: let pointer = this; return pointer
  - calls: ["Poco::{Auto,Shared}Ptr::operator*"]
    do: return *this
  - calls: ["Poco::{Auto,Shared}Ptr::{isNull,operator!}"]
    do: return this == 0
  - calls: ["Poco::{Auto,Shared}Ptr::swap"]
    do: swap(this, arg0)

  - calls: ["Poco::ThreadLocal::{get,operator*}"]
    do: return per_thread(this, "clears")
  - calls: [Poco::ThreadLocal::operator->]
    do: return &per_thread(this, "clears")
  - calls: [Poco::NestedDiagnosticContext::current]
    do: static NDC {} return per_thread(NDC, "clears")
  - calls: [Poco::NestedDiagnosticContext::push]
    do: let below = box(this); below->below = this.below; this.below = below; this = appended(this, arg0)
  - calls: [Poco::NestedDiagnosticContext::pop]
    do: let below = this.below; this = *below; this.below = below->below
  - calls: [Poco::NestedDiagnosticContext::clear]
    do: this = 0; this.below = 0
  - calls: ["Poco::NestedDiagnosticContext::{toString,depth,dump}"]
    do: use(*box(this)); return unknown(this)

  # Neither pool waits for ever: one gives null when it is exhausted, and the other throws.
  - calls: ["Poco::ObjectPool::(construct)"]
    do: this.count = arg(argc() - 1); resources(this.count)
  - calls: [Poco::ObjectPool::borrowObject]
    do: 'if (arg0 > 0) pause(); return try_acquire(this.count, 1) ? new() : 0'
  - calls: [Poco::ObjectPool::returnObject]
    do: release(this.count, 1)
  - calls: ["Poco::Data::SessionPool::(construct)"]
    do: this.count = arg3; resources(this.count)
  - calls: [Poco::Data::SessionPool::get]
    do: >
      if (!try_acquire(this.count, 1)) throw;
      let slot = new(); slot->owners = 1; slot->pool = &this; result.slot = slot
  - calls: ["Poco::Data::Session::(construct)"]
    do: this.slot = 0
  - calls: ["Poco::Data::Session::(copy)"]
    do: this.slot = arg0.slot; if (this.slot) this.slot->owners += 1
  - calls: ["Poco::Data::Session::{(destroy),close}"]
    do: >
      let slot = this.slot; this.slot = 0;
      if (!slot) return;
      slot->owners -= 1;
      if (slot->pool && (calls("close") || certainly(slot->owners == 0))) { release(slot->pool->count, 1); slot->pool = 0; }
