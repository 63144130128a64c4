# Abseil's synchronisation, and the thread pool that it keeps for its own tests.
sealed: ["absl::{Mutex,CondVar,Condition,Notification,BlockingCounter,Barrier,AnyInvocable,FunctionRef}",
         "absl::{synchronization_internal,internal_any_invocable,container_internal,strings_internal,str_format_internal}"]
models:
  - calls: ["absl::synchronization_internal::ThreadPool::(construct)"]
    do: executor(this, arg0)
  - calls: ["absl::synchronization_internal::ThreadPool::(destroy)"]
    do: drain(this)
  - calls: [absl::synchronization_internal::ThreadPool::Schedule]
    do: enqueue(this, 0)
  - calls: [absl::SleepFor]
    do: pause("sleep")

  - calls: ["absl::Notification::(construct)"]
    do: 'this.notified = argc() > 0 ? arg0 : 0'
  - calls: [absl::Notification::Notify]
    do: this.notified = 1; signal()
  - calls: [absl::Notification::WaitForNotification]
    do: while (!this.notified) block("untimed")
  - calls: ["absl::Notification::{HasBeenNotified,WaitForNotificationWithTimeout,WaitForNotificationWithDeadline}"]
    do: if (argc() > 0) pause(); return this.notified
  - calls: ["absl::{BlockingCounter,Barrier}::(construct)"]
    do: this.count = arg0
  - calls: [absl::BlockingCounter::DecrementCount]
    do: this.count -= 1; signal()
  - calls: [absl::BlockingCounter::Wait]
    do: wait_for_zero(this.count)
  - calls: [absl::Barrier::Block]
    do: this.count -= 1; signal(); wait_for_zero(this.count)

  # A condition is a flag, a function object, a function and its argument, or an object and its method.
  - calls: ["absl::Condition::(construct)"]
    do: >
      let swapped = argc() > 1 && !is_callable(arg0);
      this.test = argc() == 1 ? arg0 : clone(arg(swapped));
      this.given = argc() == 1 ? 0 : box(arg(!swapped))
  - define: absl_holds(&condition)
    do: >
      if (condition.given) return invoke(*condition.test, *condition.given);
      return is_callable(*condition.test) ? invoke(*condition.test) : *condition.test
  - calls: [absl::Condition::Eval]
    do: return absl_holds(this)
  - calls: ["absl::Mutex::{Lock,WriterLock,lock}"]
    do: lock(this)
  - calls: ["absl::Mutex::{Unlock,WriterUnlock,unlock}"]
    do: unlock(this); signal()
  - calls: ["absl::Mutex::{TryLock,WriterTryLock,try_lock}"]
    do: return try_lock(this)
  - calls: ["absl::Mutex::{ReaderLock,lock_shared}"]
    do: lock(this, "shared")
  - calls: ["absl::Mutex::{ReaderTryLock,try_lock_shared}"]
    do: return try_lock_shared(this)
  - calls: ["absl::Mutex::{ReaderUnlock,unlock_shared}"]
    do: unlock(this, "shared")
  - calls: ["absl::Mutex::{Await,LockWhen,WriterLockWhen}"]
    do: if (!calls("Await")) lock(this); while (!absl_holds(arg0)) sleep_on(this)
  - calls: [absl::Mutex::ReaderLockWhen]
    do: while (!absl_holds(arg0)) block("untimed"); lock(this, "shared")
  - calls: ["absl::Mutex::AwaitWith{Timeout,Deadline}"]
    do: doze_on(this); return absl_holds(arg0)
  - calls: ["absl::Mutex::{,Writer}LockWhenWith{Timeout,Deadline}"]
    do: pause(); lock(this); return absl_holds(arg0)
  - calls: [absl::CondVar::Wait]
    do: sleep_on(*arg0)
  - calls: ["absl::CondVar::WaitWith{Timeout,Deadline}"]
    do: doze_on(*arg0)
  - calls: ["absl::CondVar::Signal{,All}"]
    do: signal()

  - calls: ["absl::{AnyInvocable,FunctionRef}::(construct)"]
    do: this = wrap()
  - calls: [absl::AnyInvocable::operator=]
    do: let old = this; this = wrap(); destroy(*old)
  - calls: ["absl::AnyInvocable::(move)"]
    do: this = arg0; arg0 = 0
  - calls: ["absl::AnyInvocable::(destroy)"]
    do: destroy(*this)
  - calls: ["absl::{AnyInvocable,FunctionRef,internal_any_invocable::Impl}::{operator(),(callable)}"]
    do: return forward(*this)
  - calls: ["absl::AnyInvocable::operator bool"]
    do: return this != 0
