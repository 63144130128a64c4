# Futures that can be chained, as folly's, Arrow's and pplx's are. A continuation
# holds no thread until its future is ready, so a thread that stands for no real
# one does the waiting. A state that is `immediate` was ready when it was made.
models:
  - define: is_chainable(&handle)
    do: return is(handle, "folly::Future") || is(handle, "folly::SemiFuture") || is(handle, "arrow::Future") || is(handle, "pplx::task")
  - define: ready_state(value)
    do: let state = new(); state->value = value; state->immediate = 1; state->ready = 1; return state
  # An outcome that is itself a future is passed on when it is ready.
  - define: resolve(state, &outcome)
    do: >
      if (is_chainable(outcome)) {
        let inner = outcome;
        spawn("inherits") { while (!inner->ready) block(); state->value = inner->value; state->ready = 1; signal(); }
      } else if (is(outcome, "arrow::Result")) { state->value = outcome; state->ready = 1; signal(); }
      else fulfil(state, outcome)
  - define: run_step(state, work, input)
    do: >
      let threw = 1;
      catching() { resolve(state, invoke(*work, *input)); threw = 0; }
      destroy(*work);
      if (threw) { state->ready = 1; signal(); }
  # Ready when the futures in a container, between two iterators or among the arguments are.
  - define: state_of_all(count)
    do: >
      let state = new(); clear(state->parts);
      if (is_chainable(arg0)) for (each : arguments) push_back(state->parts, box(each));
      else for (each : *(count == 1 ? &arg0 : container_of(arg0))) push_back(state->parts, box(each));
      spawn("inherits") {
        for (part : state->parts) while (!part->ready) block();
        state->value = unknown(); state->ready = 1; signal();
      }
      return state
