# OpenMP. The extractor turns directives into calls in the namespace omp; a
# region is the first argument, and 0 threads means that no clause gave a number.
models:
  - define: omp_defaults()
    do: static omp_defaults {} return &omp_defaults
  - define: omp_default_size()
    do: 'return certainly(omp_defaults()->size == 0) ? cores() : omp_defaults()->size'
  - calls: [omp_set_num_threads]
    do: omp_defaults()->size = arg0
  - calls: [omp_get_max_threads]
    do: return omp_default_size()
  - calls: [omp_get_num_procs]
    do: return cores()

  # Each region has a team of its own. One inside another, or of one thread, runs on its caller.
  - calls: ["omp::parallel{,_for}"]
    do: >
      let size = certainly(arg1 == 0) ? omp_default_size() : arg1; let region = &arg0;
      if (certainly(size == 1 || (current_executor() && current_executor()->is_team))) {
        repeat(argc() > 2 ? arg2 : 1) { invoke(*region); }
        return;
      }
      let team = &arg0.team; team->is_team = 1; team->pending = 0; executor(*team, size, "unordered");
      repeat(argc() > 2 ? arg2 : size) {
        team->pending += 1;
        submit(*team) { invoke(*region); team->pending -= 1; signal(); }
      }
      wait_for_zero(team->pending)
  # critical, single and their like let one thread through at a time.
  - calls: ["omp::{enter,leave}_alone"]
    do: static critical {} if (calls("enter_alone")) lock(critical, "tried recursive"); else unlock(critical)

  - calls: [omp_set_lock]
    do: lock(*arg0)
  - calls: [omp_set_nest_lock]
    do: lock(*arg0, "recursive")
  - calls: [omp_test_lock]
    do: return try_lock(*arg0)
  - calls: ["omp_unset_{,nest_}lock"]
    do: unlock(*arg0)
