//===- CellStoreTest.cpp - The solver's store against std::map ------------===//

#include "symbolic/Store.h"
#include "gtest/gtest.h"
#include <map>
#include <random>

namespace pooltidy {
namespace {

/// A store, and the plain map that it must behave like.
struct Twins {
  Store Actual;
  std::map<uint32_t, Term> Expected;
};

// A change to one copy must never show through the parts that others share.
TEST(CellStore, CopiesBehaveLikeSeparateMaps) {
  std::mt19937 Chance(1);
  Terms Make;
  std::vector<uint32_t> Ids = {0, 1, 15, 16, 255, 256, Store::Capacity - 1};
  while (Ids.size() < 24)
    Ids.push_back(Chance() % Store::Capacity);
  auto Larger = [](Term Left, Term Right) {
    return !Left || (Right && Right->Number > Left->Number) ? Right : Left;
  };

  std::array<Twins, 4> All;
  for (int Round = 0; Round < 1000; ++Round) {
    Twins &Mine = All[Chance() % All.size()];
    Twins &Other = All[Chance() % All.size()];
    if (const unsigned Action = Chance() % 10; Action == 0) {
      Mine = Other;
    } else if (Action == 1) {
      Mine.Actual.merge(Other.Actual, 0, [&](uint32_t, Value Own, Value Its) {
        return Value{Larger(Own.Known, Its.Known)};
      });
      for (const uint32_t Id : Ids)
        Mine.Expected[Id] = Larger(Mine.Expected[Id], Other.Expected[Id]);
    } else {
      const uint32_t Id = Ids[Chance() % Ids.size()];
      Mine.Expected[Id] = Make.integer(int64_t(Chance() % 4));
      Mine.Actual.set(Id, {Mine.Expected[Id]}, 0);
    }

    std::map<uint32_t, std::pair<Term, Term>> Visited, Different;
    Mine.Actual.compare(Other.Actual, 0,
                        [&](uint32_t Id, Value Own, Value Its) {
                          Visited[Id] = {Own.Known, Its.Known};
                        });
    for (const uint32_t Id : Ids) {
      if (Mine.Expected[Id] != Other.Expected[Id])
        Different[Id] = {Mine.Expected[Id], Other.Expected[Id]};
      for (Twins &Each : All)
        ASSERT_EQ(Each.Actual.get(Id).Known, Each.Expected[Id]) << Round;
    }
    ASSERT_EQ(Visited, Different) << Round;
  }
}

TEST(CellStore, TakesOverAnObjectMadeOnOneSideWithoutAsking) {
  constexpr uint32_t Old = 0, New = 4096, BranchTime = 5;
  Terms Make;
  Store Mine, Other;
  Mine.set(Old, {Make.Zero}, BranchTime - 1);
  Other.set(New, {Make.One}, BranchTime + 1);
  std::vector<uint32_t> Asked;
  Mine.merge(Other, BranchTime, [&](uint32_t Id, Value Own, Value) {
    Asked.push_back(Id);
    return Own;
  });
  EXPECT_EQ(Asked, std::vector{Old});
  EXPECT_EQ(Mine.get(New).Known, Make.One);
}

} // namespace
} // namespace pooltidy
