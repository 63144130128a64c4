# libevent. A base is a list of what it watches, and the thread that dispatches runs their callbacks.
models:
  - calls: ["event_base_new{,_with_config}"]
    do: return new()
  # `leading` is how many arguments the callback takes before the user's pointer.
  - define: event_watch(base, &callback, context, leading)
    do: >
      if (!base || !callback) return;
      let watcher = new(); watcher->callback = callback; watcher->context = context; watcher->leading = leading;
      push_back(*base, watcher)
  - calls: ["event_base_{dispatch,loop}"]
    do: >
      let base = arg0; let other = box(unknown());
      while (unknown()) {
        await_events();
        for (watcher : *base) if (unknown()) {
          if (watcher.leading == 1) invoke(watcher.callback, *other, watcher.context);
          else if (watcher.leading == 2) invoke(watcher.callback, *other, *other, watcher.context);
          else invoke(watcher.callback, *other, *other, *other, *other, watcher.context);
        }
      }
      return 0

  - calls: [event_new]
    do: let made = new(); made->base = arg0; made->callback = arg3; made->context = arg4; return made
  - calls: [event_assign]
    do: arg0->base = arg1; arg0->callback = arg4; arg0->context = arg5; return 0
  - calls: [event_set]
    do: arg0->callback = arg3; arg0->context = arg4
  - calls: [event_base_set]
    do: arg1->base = arg0; return 0
  - calls: [event_add, event_active]
    do: event_watch(arg0->base, arg0->callback, arg0->context, 2); return 0
  - calls: [event_base_once]
    do: event_watch(arg0, arg3, arg4, 2); return 0

  - calls: [evhttp_new, bufferevent_socket_new]
    do: let made = new(); made->base = arg0; return made
  - calls: [evhttp_set_gencb]
    do: event_watch(arg0->base, arg1, arg2, 1)
  - calls: [evhttp_set_cb]
    do: event_watch(arg0->base, arg2, arg3, 1); return 0
  - calls: [bufferevent_setcb]
    do: event_watch(arg0->base, arg1, arg4, 1); event_watch(arg0->base, arg2, arg4, 1); event_watch(arg0->base, arg3, arg4, 2)
  - calls: ["evconnlistener_new{,_bind}"]
    do: event_watch(arg0, arg1, arg2, 4); return new()
