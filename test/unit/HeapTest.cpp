//===- HeapTest.cpp - The names of contexts, objects and cells ------------===//

#include "symbolic/Heap.h"
#include "gtest/gtest.h"
#include <set>

namespace pooltidy {
namespace {

class HeapTest : public testing::Test {
protected:
  Context &enter(Context &Outer, Context::Kind What, size_t Line) {
    return Space.context(Outer, What, nullptr, &Lines[Line]);
  }
  Cell &madeIn(const Context &Site) {
    return Space.object(&Site, {}, nullptr, Object::Heap);
  }

  std::array<facts::Instruction, 100> Lines{};
  std::unique_ptr<Program> Nothing = llvm::cantFail(Program::link({}, {}));
  Heap Space{*Nothing};
};

// The solver's passes could not be compared otherwise.
TEST_F(HeapTest, OneLineMakesOneObjectForEachCallerInEveryPass) {
  const auto Pass = [&] {
    std::vector<const Cell *> Made;
    for (size_t Caller = 0; Caller < Lines.size(); ++Caller)
      Made.push_back(&madeIn(
          enter(enter(Space.Root, Context::Call, Caller), Context::Site, 0)));
    return Made;
  };
  const std::vector<const Cell *> First = Pass();
  EXPECT_EQ(std::set(First.begin(), First.end()).size(), Lines.size());
  EXPECT_EQ(Pass(), First);
}

TEST_F(HeapTest, AContextKnowsTheLoopAroundIt) {
  Context &Loop = enter(Space.Root, Context::Loop, 0);
  const Context &Inside =
      enter(enter(Loop, Context::Call, 1), Context::Site, 2);
  const Context &After = enter(Space.Root, Context::Site, 2);
  EXPECT_EQ(Inside.InnerLoop, &Loop);
  EXPECT_EQ(After.InnerLoop, nullptr);
  EXPECT_TRUE(Loop.contains(&Inside));
  EXPECT_FALSE(Loop.contains(&After));
  EXPECT_FALSE(Inside.contains(&Loop));
}

TEST_F(HeapTest, OnlyWhatLiesInAnyElementIsASummary) {
  const FieldName *Width = Nothing->fieldName("Box", "width");
  Cell &Boxes = madeIn(Space.Root);
  Cell &OfFirst = Space.child(Space.child(Boxes, 0U), Width);
  const Cell &OfAny = Space.child(Space.child(Boxes, Space.AnyElement), Width);
  EXPECT_EQ(&Space.child(Space.child(Boxes, 0U), Width), &OfFirst);
  EXPECT_NE(&Space.child(Space.child(Boxes, 1U), Width), &OfFirst);
  EXPECT_FALSE(OfFirst.IsSummary);
  EXPECT_TRUE(OfAny.IsSummary);
  EXPECT_TRUE(Boxes.contains(&OfAny));
}

} // namespace
} // namespace pooltidy
