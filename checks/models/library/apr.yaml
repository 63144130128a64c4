# APR's resource list. Only its hard maximum limits what can be held.
models:
  - calls: [apr_reslist_create]
    do: let list = new(); list->count = arg3; resources(list->count); *arg0 = list; return 0
  - calls: [apr_reslist_timeout_set]
    do: arg0->is_timed = !certainly(arg1 == 0)
  - calls: ["apr_reslist_acquire{,_ex}"]
    do: >
      if (certainly(!arg0->is_timed)) acquire(arg0->count, 1);
      else { pause(); if (!try_acquire(arg0->count, 1)) return 70007; }
      *arg1 = new(); return 0
  - calls: ["apr_reslist_{release,invalidate}"]
    do: release(arg0->count, 1); return 0
  - calls: ["apr_reslist_{acquired_count,maintain,cleanup_order_set,destroy}"]
    do: ""
