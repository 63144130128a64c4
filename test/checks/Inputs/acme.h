// A binary-only library, which acme.yaml models. It includes nothing, so a test
// that uses it is quick to parse.
#pragma once

namespace acme {

class Ticket {
public:
  void wait();

private:
  void *state_;
};

class Pool {
public:
  explicit Pool(int threads);
  template <class Task> Ticket submit(Task task) {
    return submit_erased(new Task(task), [](void *made) { (*(Task *)made)(); });
  }

private:
  Ticket submit_erased(void *task, void (*run)(void *));
};

class Database {
public:
  explicit Database(int connections);
  void take();
  void give_back();
};

/// Calls the handler later, on any thread.
template <class Handler> void on_request(Handler) {}

} // namespace acme
