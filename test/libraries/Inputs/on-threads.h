// Runs a function on several threads at once, and waits for them.
#include <thread>
#include <vector>

template <class Work> void onThreads(int count, Work work) {
  std::vector<std::thread> threads;
  for (int i = 0; i < count; ++i)
    threads.emplace_back(work);
  for (std::thread &each : threads)
    each.join();
}
