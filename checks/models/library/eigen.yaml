# Eigen's thread pool, and the device that runs tensor work on one.
sealed: [Eigen]
models:
  - calls: ["Eigen::ThreadPoolTempl::(construct)"]
    do: executor(this, arg0)
  - calls: ["Eigen::ThreadPoolTempl::(destroy)"]
    do: drain(this)
  # A worker takes its own children newest first.
  - define: eigen_schedule(&pool, work, barrier)
    do: >
      if (on_worker(pool)) submit(pool, "unordered") { eigen_run(work, barrier); }
      else submit(pool) { eigen_run(work, barrier); }
  - define: eigen_run(work, barrier)
    do: invoke(*work); destroy(*work); if (barrier) { barrier->count -= 1; signal(); }
  - calls: ["Eigen::ThreadPool{Templ,Interface}::Schedule{,WithHint}"]
    do: eigen_schedule(this, pack(0, 1), 0)
  - calls: ["Eigen::ThreadPool{Templ,Interface}::NumThreads"]
    do: return threads(this)
  # The first worker stands for them all.
  - define: eigen_thread_id(&pool)
    do: 'return on_worker(pool) ? 0 : -1'
  - calls: ["Eigen::ThreadPool{Templ,Interface}::CurrentThreadId"]
    do: return eigen_thread_id(this)

  # Despite its name this is a countdown: only Wait blocks.
  - calls: ["Eigen::{Barrier,Notification}::(construct)"]
    do: 'this.count = argc() > 0 ? arg0 : 1'
  - calls: [Eigen::Barrier::Notify]
    do: this.count -= 1; signal()
  - calls: [Eigen::Barrier::Wait]
    do: wait_for_zero(this.count)

  - calls: ["Eigen::ThreadPoolDevice::(construct)"]
    do: this.pool = arg0; this.cores = arg1
  - calls: [Eigen::ThreadPoolDevice::numThreads]
    do: return this.cores
  - calls: [Eigen::ThreadPoolDevice::currentThreadId]
    do: return eigen_thread_id(*this.pool)
  - calls: [Eigen::ThreadPoolDevice::enqueue]
    do: let done = new(); done->count = 1; eigen_schedule(*this.pool, pack(0), done); return done
  - calls: [Eigen::ThreadPoolDevice::enqueue_with_barrier]
    do: eigen_schedule(*this.pool, pack(1), arg0)
  - calls: [Eigen::ThreadPoolDevice::enqueueNoNotification]
    do: eigen_schedule(*this.pool, pack(0), 0)
  - calls: [Eigen::ThreadPoolDevice::parallelFor]
    do: >
      let body = &arg(argc() - 1);
      if (certainly(arg0 <= 1 || this.cores == 1)) { invoke(*body, *box(0), arg0); return; }
      let parts = new();
      repeat(arg0) {
        let first = box(unknown()); parts->pending += 1;
        submit(*this.pool) { invoke(*body, *first, *box(unknown())); parts->pending -= 1; signal(); }
      }
      wait_for_zero(parts->pending)
