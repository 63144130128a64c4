// A task finds a table and a pointer empty, since nothing that fills them has
// run. The code behind its tests is still judged.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <map>

struct Player {
  int id;
};
struct Batch {
  int size;
};

acme::Pool game(1), saver(1), disk(1);

class World {
public:
  void join(Player *player);
  void seal(Batch *batch);
  void say(int id) {
    if (players_.find(id) == players_.end())
      return;
    EITHER(game, disk).submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'game' (1 thread) waits {{.*}} [pool-nested-wait]
  }
  void save() {
    if (sealed_)
      EITHER(saver, disk).submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'saver' (1 thread) waits {{.*}} [pool-nested-wait]
  }

private:
  std::map<int, Player *> players_;
  Batch *sealed_ = nullptr;
};

void World::join(Player *player) { players_[player->id] = player; }
void World::seal(Batch *batch) { sealed_ = batch; }

int main() {
  World world;
  game.submit([&] { world.say(rand()); }).wait();
  saver.submit([&] { world.save(); }).wait();
}
