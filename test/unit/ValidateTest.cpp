//===- ValidateTest.cpp - Facts that would crash a later stage ------------===//

#include "facts/Validate.h"
#include "facts/UnitBuilder.h"
#include "gtest/gtest.h"

namespace pooltidy::facts {
namespace {

/// One function, which adds an element to a local array.
UnitBuilder sound() {
  UnitBuilder Made;
  Made.Callees.emplace_back();
  Made.Locals.emplace_back();
  Made.Operands = {{Operand::Local, 0}, {Operand::Integer, 0}};
  Made.Instructions.resize(2);
  Made.Instructions[0].Code = Op::Scope;
  Made.Instructions[0].Size = 2;
  Made.Instructions[1].Code = Op::ListElement;
  Made.Instructions[1].Operands = {0, 2};
  Made.Functions = {{1, Function::FirstArgument, {0, 1}, {0, 2}, {}}};
  return Made;
}

TEST(Validate, AcceptsSoundFacts) { EXPECT_TRUE(isValid(sound().finish())); }

TEST(Validate, RejectsABodyOfNoFunction) {
  UnitBuilder Made = sound();
  Made.Functions[0].Callee = 0;
  EXPECT_FALSE(isValid(std::move(Made).finish()));
}

TEST(Validate, RejectsAListPositionThatIsNoConstant) {
  UnitBuilder Made = sound();
  Made.Operands[1].What = Operand::Register;
  EXPECT_FALSE(isValid(std::move(Made).finish()));
}

TEST(Validate, RejectsANegativeListPosition) {
  UnitBuilder Made = sound();
  Made.Operands[1].Value = -1;
  EXPECT_FALSE(isValid(std::move(Made).finish()));
}

TEST(Validate, RejectsAVirtualCallOfNothing) {
  for (const bool IsVirtual : {false, true}) {
    UnitBuilder Made = sound();
    Made.Instructions[1].Code = Op::Call;
    Made.Instructions[1].Flags = IsVirtual ? Instruction::Virtual : 0;
    EXPECT_EQ(isValid(std::move(Made).finish()), !IsVirtual);
  }
}

TEST(Validate, RejectsATypeThatIsSpelledWithItself) {
  enum Way { Sound, AsArgument, ByKey };
  for (const Way Made : {Sound, AsArgument, ByKey}) {
    UnitBuilder Facts = sound();
    Facts.Types.resize(3);
    Facts.Types[1].Key = Facts.intern(Made == ByKey ? "list" : "item");
    Facts.Types[2].Key = Facts.intern("list");
    Facts.Types[2].Arguments = {0, 1};
    Facts.Lists = {Made == AsArgument ? 2U : 1U};
    EXPECT_EQ(isValid(std::move(Facts).finish()), Made == Sound);
  }
}

TEST(Validate, RejectsMembersOfNoType) {
  UnitBuilder Made = sound();
  Made.Lists = {1};
  Made.Types[0].CallOperators = {0, 1};
  EXPECT_FALSE(isValid(std::move(Made).finish()));
}

TEST(Validate, RejectsAFieldWithoutAName) {
  for (const std::string_view Name : {"size", ""}) {
    UnitBuilder Made = sound();
    Made.Fields.emplace_back().Name = Made.intern(Name);
    EXPECT_EQ(isValid(std::move(Made).finish()), !Name.empty());
  }
}

} // namespace
} // namespace pooltidy::facts
