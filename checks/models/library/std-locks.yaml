# The mutexes, guards and condition variables of the standard library and of Boost.
carriers: ["{std,boost}::{*mutex,condition_variable*,lock_guard,*_lock}"]
models:
  - calls: ["{std,boost}::*mutex::{lock,lock_upgrade}"]
    do: take_lock(this)
  - calls: ["{std,boost}::*mutex::{try_lock,try_lock_for,try_lock_until,timed_lock,try_lock_upgrade*}"]
    do: return try_lock(this)
  - calls: ["{std,boost}::*mutex::{unlock,unlock_upgrade}"]
    do: unlock(this)
  - calls: ["{std,boost}::*mutex::lock_shared"]
    do: lock(this, "shared")
  - calls: ["{std,boost}::*mutex::{try_lock_shared*,timed_lock_shared}"]
    do: return try_lock_shared(this)
  - calls: ["{std,boost}::*mutex::unlock_shared"]
    do: unlock(this, "shared")

  # A guard points to its mutex, which may be of any class. Only one thread holds an upgrade_lock.
  - calls: ["{std,boost}::lock_guard::(construct)"]
    do: this = &arg0; if (argc() == 1) take_lock(arg0)
  - calls: ["{std,boost}::lock_guard::(destroy)"]
    do: unlock(*this)
  - calls: ["std::scoped_lock::(construct)"]
    do: >
      let adopts = argc() > 0 && is(arg0, "std::adopt_lock_t"); let count = argc() - adopts;
      this = count > 0 ? &arg(adopts) : 0;
      this.second = count > 1 ? &arg(adopts + 1) : 0;
      this.third = count > 2 ? &arg(adopts + 2) : 0;
      if (adopts) return;
      if (this) take_lock(*this);
      if (this.second) take_lock(*this.second);
      if (this.third) take_lock(*this.third)
  - calls: ["std::scoped_lock::(destroy)"]
    do: if (this.third) unlock(*this.third); if (this.second) unlock(*this.second); if (this) unlock(*this)

  - define: is_guard(&lockable)
    do: return is(lockable, "{std,boost}::{unique,shared,upgrade}_lock")
  - define: is_reader(&guard)
    do: return is(guard, "{std,boost}::shared_lock")
  - define: guard_lock(&guard)
    do: if (is_reader(guard)) lock(*guard, "shared"); else take_lock(*guard); guard.owns = 1
  - define: guard_try(&guard)
    do: 'let owns = is_reader(guard) ? try_lock_shared(*guard) : try_lock(*guard); guard.owns = owns; return owns'
  - define: guard_unlock(&guard)
    do: if (is_reader(guard)) unlock(*guard, "shared"); else unlock(*guard); guard.owns = 0
  - define: guard_build(&guard)
    do: >
      guard = argc() > 0 ? &arg0 : 0; guard.owns = 0;
      if (argc() == 1) guard_lock(guard);
      else if (argc() == 0 || is(arg1, "**::defer_lock_t*")) return;
      else if (is(arg1, "**::{adopt_lock_t,accept_ownership_type}")) guard.owns = 1;
      else guard_try(guard)
  - calls: ["{std,boost}::{unique,shared,upgrade}_lock::(construct)"]
    do: guard_build(this)
  - calls: ["{std,boost}::{unique,shared,upgrade}_lock::(move)"]
    do: this = arg0; this.owns = arg0.owns; arg0.owns = 0
  - calls: ["{std,boost}::{unique,shared,upgrade}_lock::{(destroy),unlock}"]
    do: if (this.owns) guard_unlock(this)
  - calls: ["{std,boost}::{unique,shared,upgrade}_lock::lock"]
    do: guard_lock(this)
  - calls: ["{std,boost}::{unique,shared,upgrade}_lock::{try_lock*,timed_lock}"]
    do: return guard_try(this)
  - calls: ["{std,boost}::{unique,shared,upgrade}_lock::{owns_lock,operator bool,operator T}"]
    do: return this.owns
  - calls: ["boost::{unique,shared,upgrade}_lock::operator!"]
    do: return !this.owns
  - calls: ["{std,boost}::{unique,shared,upgrade}_lock::{mutex,release}"]
    do: let mutex = this; if (calls("release")) this.owns = 0; return mutex
  - calls: ["{std,boost}::{unique,shared,upgrade}_lock::swap"]
    do: swap(this, arg0)
  - calls: ["boost::upgrade_to_unique_lock::{(construct),(destroy)}"]
    do: ""
  - calls: ["{std,boost}::lock"]
    do: 'for (each : arguments) if (is_guard(each)) guard_lock(each); else take_lock(each)'
  - calls: ["{std,boost}::try_lock"]
    do: >
      if (unknown()) return 0;
      for (each : arguments) if (is_guard(each)) { lock(*each, "tried"); each.owns = 1; } else lock(each, "tried");
      return -1

  # condition_variable_any takes a guard or a mutex.
  - define: let_go(&held)
    do: if (is_reader(held)) unlock(*held, "shared"); else if (is_guard(held)) unlock(*held); else unlock(held)
  - define: take_back(&held)
    do: if (is_reader(held)) lock(*held, "shared"); else if (is_guard(held)) take_lock(*held); else take_lock(held)
  - define: sleep_in(&held)
    do: let_go(held); block("untimed"); take_back(held)
  - calls: ["{std,boost}::condition_variable{,_any}::wait"]
    do: >
      if (argc() == 1) sleep_in(arg0);
      else if (argc() == 2) while (!invoke(arg1)) sleep_in(arg0);
      else { while (!invoke(arg2)) { if (arg1->stop) return 0; sleep_in(arg0); } return 1; }
  - calls: ["{std,boost}::condition_variable{,_any}::{wait_for,wait_until,timed_wait}"]
    do: >
      if (argc() == 3 && has_no_deadline(arg1)) while (!invoke(arg2)) { let_go(arg0); block("rare"); take_back(arg0); }
      let_go(arg0); pause(); take_back(arg0);
      if (argc() > 2) return invoke(arg(argc() - 1))
  - calls: ["{std,boost}::condition_variable{,_any}::notify_{one,all}"]
    do: signal()
