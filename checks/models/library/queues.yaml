# The lock-free queues of Boost and of moodycamel. They are taken never to be full.
sealed: [moodycamel]
models:
  - calls: ["boost::lockfree::{queue,spsc_queue,stack}::(construct)", "moodycamel::*Queue::(construct)"]
    do: clear(this)
  - calls: ["boost::lockfree::{queue,spsc_queue,stack}::{,bounded_,unsynchronized_}push"]
    do: if (argc() == 1) { push_back(this, clone(arg0)); return 1; }
  - calls: ["boost::lockfree::{queue,spsc_queue}::{,unsynchronized_}pop"]
    do: if (argc() == 1) return try_take(this, arg0); if (this.size == 0) return 0; pop_front(this); return 1
  - calls: ["boost::lockfree::stack::{,unsynchronized_}pop"]
    do: if (this.size == 0) return 0; move(arg0, *back(this)); pop_back(this); return 1
  - define: consume_one(&queue, &consumer)
    do: if (queue.size == 0) return 0; let taken = clone(*front(queue)); pop_front(queue); invoke(consumer, *taken); return 1
  - calls: ["boost::lockfree::{queue,spsc_queue,stack}::consume_one"]
    do: return consume_one(this, arg0)
  - calls: ["boost::lockfree::{queue,spsc_queue,stack}::consume_all*"]
    do: while (consume_one(this, arg0)) {}
  - calls: ["boost::lockfree::spsc_queue::front"]
    do: return *front(this)
  - calls: ["boost::lockfree::{queue,spsc_queue,stack}::empty"]
    do: return this.size == 0
  - calls: ["boost::lockfree::spsc_queue::read_available", "moodycamel::*Queue::size_approx"]
    do: return this.size

  # A token may come before the item.
  - calls: ["moodycamel::*Queue::{,try_}enqueue"]
    do: let added = template_argument(this, 0); construct(*added, arg(argc() - 1)); push_back(this, added); signal(); return 1
  - calls: ["moodycamel::*Queue::try_dequeue"]
    do: return try_take(this, arg(argc() - 1))
  - calls: ["moodycamel::*Queue::wait_dequeue"]
    do: take(this, arg(argc() - 1))
  - calls: ["moodycamel::*Queue::wait_dequeue_timed"]
    do: pause(); return try_take(this, arg(argc() - 2))
