models:
  - calls: acme::Pool::(construct)
    do: executor(this, arg0)
  - calls: acme::Pool::submit
    do: return enqueue(this, 0)
  - calls: acme::Ticket::wait
    do: await(this)
  - calls: acme::Database::(construct)
    do: this.count = arg0; resources(this.count)
  - calls: acme::Database::take
    do: acquire(this.count, 1)
  - calls: acme::Database::give_back
    do: release(this.count, 1)
  - calls: acme::on_request
    do: callback(*clone(arg0))
