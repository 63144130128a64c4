# Procedures that the other models share. docs/models.md describes the language.
models:
  - define: min(a, b)
    do: 'return b < a ? b : a'
  - define: max(a, b)
    do: 'return a < b ? b : a'

  # A future is a pointer to a state with the fields ready and value.
  - define: fulfil(state, &outcome)
    do: use(outcome); state->value = clone(outcome); state->ready = 1; signal()
  - define: run_into(state, &work)
    do: >
      catching() { let &outcome = invoke(work); use(outcome); state->value = clone(outcome); }
      destroy(work); state->ready = 1; signal()
  - define: await(state)
    do: >
      if (state->deferred) { let work = state->deferred; state->deferred = 0; run_into(state, *work); }
      if (state->task) steal(state->task);
      while (!state->ready) block("untimed")
  - define: await_for(state)
    do: pause(); return state->ready != 0

  # Queues a call of the arguments from `first` on, and gives its future.
  - define: enqueue(&executor, first)
    do: let work = pack(first); let state = new(); submit(executor) { run_into(state, *work); } return state
  # The same, where a thread that waits runs the task if it has not started.
  - define: enqueue_stealable(&executor, first)
    do: >
      let work = pack(first); let state = new();
      let task = submit(executor) { run_into(state, *work); }
      state->task = task; return state

  # Runs a lazy coroutine, and the one that it may only return.
  - define: run_lazy(body)
    do: if (certainly(body)) { let &inner = invoke(*body); if (certainly(inner.body)) invoke(*inner.body); }

  # A thread is a pointer to a state with the fields finished and stop.
  - define: start_thread(first)
    do: >
      let work = pack(first);
      return spawn() { invoke(*work); destroy(*work); this_thread()->finished = 1; signal(); }
  - define: join_thread(thread)
    do: if (thread) while (!thread->finished) block()

  # A mutex of any library. Its class says whether its holder may take it again.
  - define: is_recursive(&mutex)
    do: return is(mutex, "{**ecursive**,Poco::Mutex}")
  - define: take_lock(&mutex)
    do: if (is_recursive(mutex)) lock(mutex, "recursive"); else lock(mutex)
  - define: try_lock(&mutex)
    do: if (unknown()) return 0; if (is_recursive(mutex)) lock(mutex, "tried recursive"); else lock(mutex, "tried"); return 1
  - define: try_lock_shared(&mutex)
    do: if (unknown()) return 0; lock(mutex, "tried shared"); return 1
  # For a library whose readers and writers unlock with the same call.
  - define: unlock_either(&mutex)
    do: if (holds_lock(mutex)) unlock(mutex); else unlock(mutex, "shared")

  # Sleeps on a condition variable, without the mutex: until woken, or for a while.
  - define: sleep_on(&mutex)
    do: unlock(mutex); block("untimed"); take_lock(mutex)
  - define: doze_on(&mutex)
    do: unlock(mutex); pause(); take_lock(mutex)

  # A thread-safe queue.
  - define: try_take(&queue, &into)
    do: if (queue.size == 0) return 0; move(into, *front(queue)); pop_front(queue); return 1
  - define: take(&queue, &into)
    do: while (queue.size == 0) block(); move(into, *front(queue)); pop_front(queue); return 1

  # A count of resources, or of signals.
  - define: acquire(&count, n)
    do: while (count < n) block("untimed"); count -= n
  - define: try_acquire(&count, n)
    do: if (count < n) return 0; count -= n; return 1
  - define: release(&count, n)
    do: count += n; signal()
  - define: wait_for_zero(&count)
    do: while (count > 0) block()

  # A shared pointer's value is the pointer; its block counts the owners.
  - define: own(&holder, pointer, deleter)
    do: >
      holder = pointer; holder.block = 0;
      if (pointer || deleter) {
        let block = new(); block->owners = 1; block->object = pointer; block->deleter = deleter;
        holder.block = block; pointer->block = block;
      }
  - define: share(&holder, pointer, block)
    do: holder = pointer; holder.block = block; if (block) block->owners += 1
  - define: disown(&holder)
    do: >
      let block = holder.block;
      if (block) {
        block->owners -= 1;
        if (certainly(block->owners == 0)) {
          if (block->deleter) invoke(*block->deleter, block->object); else destroy(*block->object);
        }
      }

  # A cell that holds a value, for what takes a place.
  - define: box(value)
    do: let cell = new(); *cell = value; return cell

  - define: empty_out(&container)
    do: 'for (element : container) destroy(element); clear(container)'
  # An iterator's value is a position. It knows its container and may know its element.
  - define: iterator(&into, container, position, at)
    do: into = position; into.of = container; into.at = at
  - define: element_at(&it)
    do: 'if (is_pointer(it)) return extent(it) ? element(it) : it; return it.at ? it.at : element(*it.of, it)'
  - define: container_of(&it)
    do: 'return is_pointer(it) ? (extent(it) ? &it : it) : it.of'
  - define: is_iterator(&it)
    do: return is(it, "**{_,::}iter{,ator}")
  # The position of what was searched for is not known.
  - define: distance(&first, &last)
    do: 'return is_pointer(first) || first.at || last.at ? unknown() : last - first'
