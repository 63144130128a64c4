// A map has what earlier turns of a loop put in it, whether it is searched or indexed.
// RUN: %check_pooltidy %s
#include "../checks/Inputs/pool.h"
#include <cassert>
#include <iostream>
#include <map>
#include <string>

static void searched() {
  Pool pool(1);
  std::map<int, int> clients;
  for (int id, isNew; std::cin >> id >> isNew;)
    if (isNew) {
      clients[id] = 1;
    } else {
      assert(clients.count(id));
      pool.post([&] { pool.submit([] {}).get(); });
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
    }
}

static void indexed() {
  Pool pool(1);
  std::map<std::string, std::string> headers;
  for (std::string name, value; std::cin >> name >> value;)
    if (name != "end")
      headers[name] = value;
    else if (headers["Type"] == "form")
      pool.post([&] { pool.submit([] {}).get(); });
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
}

int main() {
  searched();
  indexed();
}
