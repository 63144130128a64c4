// A helper that is not followed may fill the vector behind the iterator that it
// is given.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <iterator>
#include <sstream>
#include <string>

template <class Out> void split(const std::string &text, char mark, Out out) {
  std::istringstream in(text);
  for (std::string word; std::getline(in, word, mark);) {
    while (!word.empty() && word.front() == ' ')
      word.erase(0, 1);
    while (!word.empty() && word.back() == ' ')
      word.pop_back();
    if (word.size() >= 2 && word.front() == '"' && word.back() == '"')
      word = word.substr(1, word.size() - 2);
    if (!word.empty())
      *out++ = word;
  }
}

int main(int, char **argv) {
  std::vector<std::string> parts;
  split(argv[0], '/', std::back_inserter(parts));
  Pool pool(1);
  if (!parts.empty())
    pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
}
