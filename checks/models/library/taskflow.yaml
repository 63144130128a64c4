# Taskflow. A graph, a subflow, a runtime and a task group all point to a scope:
# its nodes, its executor and a count of its unfinished tasks.
sealed: [tf]
models:
  - calls: ["tf::Executor::(construct)"]
    do: executor(this, arg0, "unordered")
  - calls: ["tf::Executor::{(destroy),wait_for_all}"]
    do: drain(this)
  - calls: [tf::Executor::num_workers]
    do: return threads(this)
  - calls: [tf::Executor::this_worker_id]
    do: 'return on_worker(this) ? !unknown() : -1'
  - calls: [tf::Executor::this_worker]
    do: 'return on_worker(this) ? new() : 0'

  - define: tf_scope(on)
    do: let scope = new(); clear(scope->nodes); scope->on = on; return scope
  # The callable comes after an optional name, and may take a tf::Runtime.
  - define: tf_async(scope)
    do: >
      let work = pack(!is_callable(arg0), 1); let state = new();
      scope->count += 1;
      submit(*scope->on) { run_step(state, work, box(tf_scope(scope->on))); release(scope->count, -1); }
      return state
  - calls: ["tf::Executor::{silent_,}async"]
    do: return tf_async(tf_scope(&this))
  - calls: ["tf::{Runtime,TaskGroup}::{silent_,}async"]
    do: return tf_async(this)
  - calls: [tf::Executor::task_group]
    do: result = tf_scope(&this)
  - calls: ["tf::{Runtime,Subflow,TaskGroup}::executor"]
    do: return *this->on

  - calls: ["tf::Taskflow::{(construct),clear}"]
    do: this = tf_scope(0)
  - define: tf_node(scope, &work, width)
    do: let node = new(); node->work = clone(work); node->width = width; push_back(scope->nodes, node); return node
  # Tasks made several at a time come back in a tuple, which hides their edges.
  - calls: [tf::FlowBuilder::emplace]
    do: >
      if (argc() == 1) return tf_node(this, arg0, 1);
      for (each : arguments) tf_node(this, each, 1)->follows = 1
  - calls: [tf::FlowBuilder::for_each_index]
    do: 'return tf_node(this, arg3, is_number(arg0) && is_number(arg1) ? (arg1 - arg0) / arg2 : unknown())'
  - calls: [tf::FlowBuilder::for_each]
    do: return tf_node(this, arg2, size_of(*container_of(arg0)))
  - calls: [tf::FlowBuilder::linearize]
    do: 'for (node : this->nodes) node.follows = 1'
  - calls: [tf::Task::precede]
    do: 'for (each : arguments) each->follows = 1; return this'
  - calls: ["tf::Task::{succeed,acquire}"]
    do: this->follows = 1; return this

  # A loop's node is given an index, and any other a scope for its own tasks.
  - define: tf_launch(&node, run)
    do: >
      let work = node.work; let is_loop = !certainly(node.width == 1);
      repeat(node.width) {
        run->count += 1;
        submit(*run->on) {
          let inner = tf_scope(run->on);
          catching() { invoke(*work, *box(is_loop ? unknown() : inner)); }
          tf_join_subflow(inner); release(run->count, -1);
        }
      }
  # A subflow that was not joined runs when its node returns. Its nodes are taken to run one at a time.
  - define: tf_join_subflow(scope)
    do: >
      for (node : scope->nodes) {
        let step = tf_scope(scope->on); let work = node.work; step->count += 1;
        submit(*step->on) { catching() { invoke(*work, *box(tf_scope(step->on))); } release(step->count, -1); }
        tf_finish(step, 1);
      }
  # Edges are not kept, so the nodes that have one are taken to run one at a time.
  - define: tf_run(graph, on, helps)
    do: >
      let sources = tf_scope(on);
      for (node : graph->nodes) if (certainly(!node.follows)) tf_launch(node, sources);
      tf_finish(sources, helps);
      for (node : graph->nodes) if (!certainly(!node.follows)) { let step = tf_scope(on); tf_launch(node, step); tf_finish(step, helps); }
  - define: tf_finish(scope, helps)
    do: if (helps) help(*scope->on); wait_for_zero(scope->count)
  - calls: ["tf::Executor::run{,_n,_until}"]
    do: >
      let graph = arg0; let on = &this; let state = new();
      spawn("inherits") { tf_run(graph, on, 0); state->ready = 1; signal(); }
      return state
  - calls: ["tf::Executor::{corun,run_and_wait}"]
    do: tf_run(arg0, &this, 1)
  - calls: [tf::Subflow::join]
    do: tf_run(this, this->on, 1); clear(this->nodes); tf_finish(this, 1)
  - calls: ["tf::{Runtime,TaskGroup}::corun{,_all}"]
    do: if (argc() > 0) tf_run(arg0, this->on, 1); else tf_finish(this, 1)
  - define: tf_corun_until(&pool)
    do: help(pool); while (!invoke(arg0)) { help(pool); block(); }
  - calls: ["tf::Executor::{corun_until,loop_until}"]
    do: tf_corun_until(this)
  - calls: [tf::Runtime::corun_until]
    do: tf_corun_until(*this->on)
