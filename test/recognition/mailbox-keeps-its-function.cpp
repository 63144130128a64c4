// The pool is given its function once, and each submit stores that again beside the next input.
// RUN: %check_pooltidy --whole-program %s

#include <condition_variable>
#include <mutex>
#include <thread>

bool more();
void record(int);

class Mill {
public:
  explicit Mill(void (*usual)(int *)) : function(usual) {
    for (int i = 0; i < 2; ++i)
      std::thread([this] { serve(); }).detach();
  }
  void run(int *next) { run(next, function); }
  void run(int *next, void (*chosen)(int *)) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return !input; });
    input = next;
    function = chosen;
    changed.notify_all();
  }

private:
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return input; });
      int *taken = input;
      input = nullptr;
      auto *call = function;
      lock.unlock();
      changed.notify_all();
      call(taken);
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  int *input = nullptr;
  void (*function)(int *);
};

static thread_local int cutoff;

int main(int argc, char **) {
  Mill mill([](int *input) { record(*input < cutoff); });
  cutoff = argc;
  while (more())
    mill.run(new int(1));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cutoff'{{.*}} [pool-thread-local-lost]
}
