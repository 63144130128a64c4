# stdexec. A scheduler points to its pool. A sender is lazy: it points to lanes, each
# a pool and the functions that run on it in turn. A sender that an adaptor with no
# model has made is unknown, and nothing is said about it.
sealed: [stdexec, experimental::execution]
models:
  # What a worker schedules goes to its own queue, and wakes nobody.
  - calls: ["experimental::execution::static_thread_pool::(construct)"]
    do: 'executor(this, argc() > 0 ? arg0 : cores(), "unordered strands")'
  - calls: [experimental::execution::_pool_::_static_thread_pool::get_scheduler]
    do: return &this
  - calls: [experimental::execution::_pool_::_static_thread_pool::available_parallelism]
    do: return threads(this)

  - define: new_sender()
    do: let sender = new(); clear(sender->lanes); return sender
  - define: add_lane(sender, on)
    do: let lane = new(); clear(lane->steps); lane->on = on; push_back(sender->lanes, lane); return lane
  # Copies the lanes, giving `on` to those with no pool and adding `step` to each.
  - define: copy_lanes(to, from, on, step)
    do: >
      for (old : from->lanes) {
        let lane = add_lane(to, old.on ? old.on : on);
        for (each : old.steps) push_back(lane->steps, box(each));
        if (step) push_back(lane->steps, box(step));
      }
      return to
  # What follows when_all runs once, on whichever lane ends last, and is not followed.
  - define: sender_then(sender, step)
    do: 'return certainly(sender->lanes.size == 1) ? copy_lanes(new_sender(), sender, 0, step) : sender'
  - calls: ["stdexec::{schedule_t,just_t}::operator()"]
    do: 'result = new_sender(); add_lane(result, is(this, "stdexec::schedule_t") ? arg0 : 0)'
  - calls: ["stdexec::{then_t,__let::__let_t}::operator()"]
    do: if (argc() == 1) { result = pack(0); result.is_step = 1; } else result = sender_then(arg0, pack(1))
  - calls: ["stdexec::__clsur::operator|"]
    do: if (certainly(arg1.is_step)) result = sender_then(arg0, arg1)
  - calls: ["stdexec::starts_on_t::operator()"]
    do: result = copy_lanes(new_sender(), arg1, arg0, 0)
  - calls: ["stdexec::when_all_t::operator()"]
    do: 'result = new_sender(); for (each : arguments) copy_lanes(result, each, 0, 0)'

  - define: run_lane(&lane)
    do: 'catching() { for (step : lane.steps) invoke(*step, *box(unknown())); }'
  - define: start_sender(sender)
    do: >
      let run = new();
      for (lane : sender->lanes) {
        if (!lane.on) run_lane(lane);
        else { run->count += 1; submit(*lane.on) { run_lane(lane); release(run->count, -1); } }
      }
      return run
  - calls: ["experimental::execution::start_detached_t::operator()"]
    do: start_sender(arg0)
  - calls: ["stdexec::sync_wait_t::operator()"]
    do: wait_for_zero(start_sender(arg0)->count)
