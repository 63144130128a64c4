// RUN: %check_pooltidy %s --checks=poolhint-unbounded-threads

#include "Inputs/pool.h"
#include <cstdlib>

int clients() { return std::rand(); }
void talk() { std::this_thread::sleep_for(std::chrono::seconds(1)); }
int square(int n) { return n * n; }

void thread_for_each_client() {
  std::vector<std::future<void>> talks;
  for (int i = 0, n = clients(); i < n; ++i)
    talks.push_back(std::async(std::launch::async, talk));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: any number of blocking tasks can each get a thread{{.*}} [poolhint-unbounded-threads]
}

void fixed_number() {
  std::vector<std::future<void>> talks;
  for (int i = 0; i < 4; ++i)
    talks.push_back(std::async(std::launch::async, talk));
}

void one_at_a_time() {
  for (int i = 0, n = clients(); i < n; ++i)
    std::async(std::launch::async, talk).get();
}

void tasks_do_not_block() {
  std::vector<std::future<int>> squares;
  for (int i = 0, n = clients(); i < n; ++i)
    squares.push_back(std::async(std::launch::async, square, i));
}

void bounded_pool() {
  Pool pool(4);
  for (int i = 0, n = clients(); i < n; ++i)
    pool.post(talk);
}

int main() {
  thread_for_each_client();
  fixed_number();
  one_at_a_time();
  tasks_do_not_block();
  bounded_pool();
}
