# oneTBB. Each arena is an executor, with no more threads than the process may
# use. TBB's own waits run queued tasks; every other wait holds its thread.
sealed: [tbb]
models:
  # The arena of a thread that is in no other. Its size is the process's limit.
  # A limit that has ended is lifted at the next use, so that it still holds for what ran under it.
  - define: tbb_default_arena()
    do: >
      static default_arena { executor(default_arena, cores()); }
      if (certainly(default_arena.lifted_to)) { executor(default_arena, default_arena.lifted_to); default_arena.lifted_to = 0; }
      return &default_arena
  - define: tbb_arena()
    do: 'return current_executor() && certainly(current_executor()->slots) ? current_executor() : tbb_default_arena()'
  - calls: ["tbb::detail::d1::global_control::(construct)"]
    do: >
      this.arena = arg0 == 0 ? tbb_default_arena() : 0;
      if (this.arena) { this.before = threads(*this.arena); executor(*this.arena, arg1); }
  - calls: ["tbb::detail::d1::global_control::(destroy)"]
    do: if (this.arena) this.arena->lifted_to = this.before
  - calls: [tbb::detail::d1::max_concurrency]
    do: 'let arena = tbb_arena(); return certainly(arena->slots) ? arena->slots : cores()'
  - calls: [tbb::detail::d1::default_concurrency]
    do: return cores()

  - define: tbb_configure(&arena)
    do: >
      let is_sized = argc() > 1 && is_number(arg0) && !certainly(arg0 < 1);
      arena.slots = is_sized ? max(arg0, 1) : cores();
      arena.reserved = is_sized ? arg1 : 1;
      executor(arena, 0)
  - calls: ["tbb::detail::d1::task_arena::(construct)"]
    do: tbb_configure(this); this.observer = 0; this.maker = this_thread()
  - calls: [tbb::detail::d1::task_arena::initialize]
    do: if (argc() > 1) tbb_configure(this)
  - calls: [tbb::detail::d1::task_arena::max_concurrency]
    do: return this.slots
  # How many threads an arena has depends on whether any enters it from outside.
  - define: tbb_staff(&arena, wanted)
    do: >
      let limit = threads(*tbb_default_arena());
      let granted = certainly(limit == cores() && wanted <= 2) ? wanted : min(wanted, limit);
      if (!certainly(threads(arena) >= granted)) executor(arena, granted)
  - calls: [tbb::detail::d1::task_arena::execute]
    do: >
      if (on_worker(this)) return invoke(arg0);
      tbb_staff(this, certainly(this.slots == 1 && this.maker != this_thread()) ? 2 : this.slots);
      let work = &arg0; let state = new();
      submit(this, "inherits") { catching() { state->value = clone(invoke(*work)); } state->ready = 1; signal(); }
      while (!state->ready) block();
      return *state->value
  # Enqueued work always gets a worker, even if no slot is left for one.
  - define: tbb_enqueue(&arena)
    do: >
      if (certainly(arena.slots)) {
        let workers = arena.slots - arena.reserved;
        if (!certainly(workers < 1)) tbb_staff(arena, workers);
        else if (certainly(threads(arena) == 0)) executor(arena, 1);
        else if (certainly(threads(arena) == 1) && !on_worker(arena)) executor(arena, 2);
        else if (within("tbb::detail::d1::task_arena::execute")) executor(arena, 2);
      }
      let work = pack(0);
      submit(arena) { tbb_enter(arena); run_into(new(), *work); }
  - calls: [tbb::detail::d1::task_arena::enqueue]
    do: tbb_enqueue(this)
  - calls: [tbb::detail::d1::enqueue]
    do: tbb_enqueue(*tbb_arena())
  - calls: [tbb::detail::d1::isolate]
    do: return invoke(arg0)

  # An observer sees each thread before that runs a task. It is run before every task here.
  - calls: ["tbb::detail::d1::task_scheduler_observer::(construct)"]
    do: 'this.arena = argc() > 0 ? &arg0 : 0'
  - define: tbb_observed()
    do: static all_arenas {} return &all_arenas
  - calls: [tbb::detail::d1::task_scheduler_observer::observe]
    do: 'if (arg0) { (this.arena ? this.arena : tbb_observed())->observer = &this; tbb_greet(&this); }'
  - define: tbb_greet(observer)
    do: if (!certainly(!observer)) call_method(*observer, "on_scheduler_entry", *box(1))
  - define: tbb_enter(&arena)
    do: tbb_greet(tbb_observed()->observer); tbb_greet(arena.observer)

  # A thread takes its own tasks newest first.
  - define: tbb_spawn(&group, work, item, second)
    do: >
      let arena = tbb_arena(); group.pending += 1;
      submit(*arena, "unordered") {
        tbb_enter(*arena);
        catching() { if (second) invoke(*work, *item, *second); else if (item) invoke(*work, *item); else invoke(*work); }
        group.pending -= 1; signal();
      }
  - define: tbb_wait(&group, is_in_reach)
    do: >
      if (!within("tbb::detail::d1::isolate")) help(*tbb_arena());
      else if (is_in_reach) help(*tbb_arena(), "isolated");
      wait_for_zero(group.pending)
  - calls: ["tbb::detail::{d1,d2}::task_group::(construct)"]
    do: this.pending = 0; this.isolated = 0
  - calls: ["tbb::detail::{d1,d2}::task_group::{run,run_and_wait}"]
    do: >
      if (within("tbb::detail::d1::isolate")) this.isolated = 1;
      if (calls("run")) tbb_spawn(this, pack(0), 0, 0); else { invoke(arg0); tbb_wait(this, this.isolated); }
  - calls: ["tbb::detail::{d1,d2}::task_group_base::wait"]
    do: tbb_wait(this, this.isolated)
  - calls: ["tbb::detail::{d1,d2}::graph::wait_for_all"]
    do: tbb_wait(*new(), 1)

  - calls: ["tbb::detail::d1::blocked_range::(construct)"]
    do: if (argc() == 3) { construct(this.first, arg0); construct(this.last, arg1); this.grain = arg2; }
  - calls: [tbb::detail::d1::blocked_range::begin]
    do: return this.first
  - calls: [tbb::detail::d1::blocked_range::end]
    do: return this.last
  - calls: [tbb::detail::d1::blocked_range::size]
    do: return this.last - this.first
  - define: tbb_over_range(&range, &body, total)
    do: >
      let group = new();
      repeat((range.last - range.first + range.grain - 1) / range.grain) {
        let part = clone(range);
        if (is_number(range.first)) { part->first = unknown(); part->last = unknown(); }
        tbb_spawn(*group, &body, part, total);
      }
      tbb_wait(*group, 1)
  - calls: [tbb::detail::d1::parallel_for]
    do: >
      if (!is_number(arg0)) { tbb_over_range(arg0, arg1, 0); return; }
      let has_step = is_number(arg2); let group = new();
      repeat(has_step ? (arg1 - arg0 + arg2 - 1) / arg2 : arg1 - arg0) {
        tbb_spawn(*group, &arg(2 + has_step), box(unknown()), 0);
      }
      tbb_wait(*group, 1)
  - calls: ["tbb::detail::d1::parallel_{,deterministic_}reduce"]
    do: if (argc() > 3 && is_callable(arg2)) tbb_over_range(arg0, arg2, clone(arg1)); else tbb_over_range(arg0, arg1, 0)
  - calls: ["tbb::detail::d2::parallel_for_each"]
    do: >
      let is_whole = is_callable(arg1); let group = new();
      for (each : *(is_whole ? &arg0 : container_of(arg0))) tbb_spawn(*group, &arg(2 - is_whole), &each, 0);
      tbb_wait(*group, 1)
  - define: tbb_invoke_one(&group, position)
    do: if (argc() > position && is_callable(arg(position))) tbb_spawn(group, &arg(position), 0, 0)
  - calls: [tbb::detail::d1::parallel_invoke]
    do: >
      let &group = *new();
      tbb_invoke_one(group, 0); tbb_invoke_one(group, 1); tbb_invoke_one(group, 2); tbb_invoke_one(group, 3);
      tbb_invoke_one(group, 4); tbb_invoke_one(group, 5); tbb_invoke_one(group, 6); tbb_invoke_one(group, 7);
      tbb_wait(group, 1)

  - calls: ["tbb::detail::{d1,d2}::concurrent_{,bounded_,priority_}queue::(construct)"]
    do: clear(this); this.capacity = 0
  - calls: ["tbb::detail::{d1,d2}::concurrent_{,priority_}queue::{push,emplace}"]
    do: push_back(this, make(this)); signal()
  - calls: ["tbb::detail::d2::concurrent_bounded_queue::{push,emplace}"]
    do: if (certainly(this.capacity)) while (this.size >= this.capacity) block(); push_back(this, make(this)); signal()
  - calls: ["tbb::detail::d2::concurrent_bounded_queue::try_{push,emplace}"]
    do: if (certainly(this.capacity) && this.size >= this.capacity) return 0; push_back(this, make(this)); signal(); return 1
  - calls: [tbb::detail::d2::concurrent_bounded_queue::pop]
    do: return take(this, arg0)
  - calls: ["tbb::detail::{d1,d2}::concurrent_{,bounded_,priority_}queue::try_pop"]
    do: return try_take(this, arg0)
  - calls: ["tbb::detail::d2::concurrent_{,bounded_}queue::{size,unsafe_size}"]
    do: return this.size
  - calls: ["tbb::detail::d2::concurrent_{,bounded_}queue::empty"]
    do: return this.size == 0
  - calls: [tbb::detail::d2::concurrent_bounded_queue::set_capacity]
    do: this.capacity = arg0

  - calls: ["tbb::detail::d1::{,spin_,rw_,spin_rw_}mutex::lock"]
    do: lock(this)
  - calls: ["tbb::detail::d1::{,spin_,rw_,spin_rw_}mutex::try_lock"]
    do: return try_lock(this)
  - calls: ["tbb::detail::d1::{,spin_,rw_,spin_rw_}mutex::unlock"]
    do: unlock(this)
  - calls: ["tbb::detail::d1::{,spin_}rw_mutex::lock_shared"]
    do: lock(this, "shared")
  - calls: ["tbb::detail::d1::{,spin_}rw_mutex::try_lock_shared"]
    do: return try_lock_shared(this)
  - calls: ["tbb::detail::d1::{,spin_}rw_mutex::unlock_shared"]
    do: unlock(this, "shared")
  # A guard's second argument says whether it writes.
  - calls: ["tbb::detail::d1::{unique_,rw_,queuing_*mutex::,rtm_*mutex::}scoped_lock::{(construct),acquire}"]
    do: >
      this = argc() > 0 ? &arg0 : 0;
      if (argc() > 1 && !arg1) lock(arg0, "shared"); else if (argc() > 0) lock(arg0)
  - calls: ["tbb::detail::d1::{unique_,rw_,queuing_*mutex::,rtm_*mutex::}scoped_lock::try_acquire"]
    do: 'let owns = argc() > 1 && !arg1 ? try_lock_shared(arg0) : try_lock(arg0); this = owns ? &arg0 : 0; return owns'
  - calls: ["tbb::detail::d1::{rw_,queuing_rw_mutex::,rtm_rw_mutex::}scoped_lock::upgrade_to_writer"]
    do: unlock_either(*this); lock(*this)
  - calls: ["tbb::detail::d1::{rw_,queuing_rw_mutex::,rtm_rw_mutex::}scoped_lock::downgrade_to_reader"]
    do: unlock_either(*this); lock(*this, "shared")
  - calls: ["tbb::detail::d1::{unique_,rw_,queuing_*mutex::,rtm_*mutex::}scoped_lock::{(destroy),release}"]
    do: if (this) unlock_either(*this); this = 0
