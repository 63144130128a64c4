# CTPL. A task is given its worker's index before its own arguments.
sealed: [ctpl::thread_pool]
models:
  - calls: ["ctpl::thread_pool::{(construct),resize}"]
    do: 'executor(this, argc() > 0 ? arg0 : 0)'
  - calls: [ctpl::thread_pool::size]
    do: return threads(this)
  - calls: ["ctpl::thread_pool::{stop,(destroy)}"]
    do: drain(this)
  - calls: [ctpl::thread_pool::push]
    do: >
      let work = pack(0, 1); let state = new(); let &index = *box(unknown());
      let first = clone(arg1); let second = clone(arg2); let third = clone(arg3);
      submit(this) { catching() { fulfil(state, invoke(*work, index, *first, *second, *third)); } destroy(*work); state->ready = 1; signal(); }
      return state
