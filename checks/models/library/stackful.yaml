# Coroutines with a stack of their own. Each is run to its end where it is first entered.
models:
  # Here and in the constructors below, a call that is never made shows the survey what will run.
  - calls: [makecontext]
    do: >
      let work = pack(1, 1); let given = pack(3);
      arg0->work = work; arg0->given = given;
      if (certainly(!work)) invoke(arg1)
  - calls: [swapcontext]
    do: let work = arg1->work; if (work) { arg1->work = 0; apply(*work, *arg1->given); } return 0

  - calls: ["boost::coroutines{,2::detail}::pull_coroutine::(construct)", boost::context::callcc]
    do: 'for (each : arguments) if (is_callable(each)) { invoke(each, *new()); return; }'
  - calls: ["boost::coroutines{,2::detail}::push_coroutine::(construct)", "boost::context::fiber::(construct)"]
    do: >
      this.work = 0;
      for (each : arguments) if (is_callable(each)) { this.work = clone(each); if (certainly(!this.work)) invoke(each); }
  - calls: ["boost::coroutines{,2::detail}::push_coroutine::operator()", boost::context::fiber::resume]
    do: let work = this.work; if (certainly(work)) { this.work = 0; invoke(*work, *new()); }
