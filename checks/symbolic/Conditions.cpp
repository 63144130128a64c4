//===- Conditions.cpp - Tests, and the values that depend on them ---------===//

#include "symbolic/Path.h"
#include "symbolic/Term.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace pooltidy {

/// IsZero or IsNegative of a number.
Term Terms::compare(Node::Kind What, Term Value) {
  const Bounds Range = boundsOf(Value);
  if (What == Node::IsZero ? Range.Low > 0 || Range.High < 0 : Range.Low >= 0)
    return Zero;
  if (What == Node::IsZero ? Range.Low == Range.High : Range.High < 0)
    return One;
  Linear Form(Value);
  auto [Atom, Times] = Form.Parts.front();
  // No index gets as far as the number that stands for "none".
  if (What == Node::IsZero && Form.Parts.size() == 1 && Atom->OnlyRises &&
      std::abs(Form.Constant) == LargestNumber)
    return Zero;
  auto With = [&](Term Case) {
    return compare(What, add(integer(Form.Constant), Case, Times));
  };
  // Open up a choice among constants, so that the test is about its cause.
  if (all_of(Form.Parts, [](auto Part) { return Part.first->isCondition(); }) &&
      Form.Parts.size() <= 3) {
    Term Without = add(Value, Atom, -Times);
    return select(Atom, compare(What, add(Without, integer(Times))),
                  compare(What, Without));
  }
  if (Form.Parts.size() == 1 && Atom->is(Node::Select) &&
      ((*Atom)[1]->isConstant() || (*Atom)[2]->isConstant()))
    return select((*Atom)[0], With((*Atom)[1]), With((*Atom)[2]));
  // Each test has one spelling: its first atom counts upwards.
  Term Spelled =
      Times > 0 ? Value
                : subtract(What == Node::IsZero ? Zero : integer(-1), Value);
  if (Spelled->is(Node::Sum) && Spelled->Operands.size() > 1 &&
      !Spelled->Counterpart)
    Spelled->Counterpart = make(Node::Sum, Spelled->Operands);
  Term Test = make(What, {Spelled});
  return Times > 0 || What == Node::IsZero ? Test : negate(Test);
}

/// Whether a pointer or a text is \p Constant.
Term Terms::compareToConstant(Term Value, Term Constant) {
  // A string that is made from a buffer may have any text.
  if (Value->isAnyOf(Node::Address, Node::String) &&
      Constant->isAnyOf(Node::Address, Node::String) &&
      Value->What != Constant->What)
    return truth(unknown());
  if (Value->isConstant())
    return Value == Constant ? One : Zero;
  if (Value->is(Node::Select))
    return select((*Value)[0], equal((*Value)[1], Constant),
                  equal((*Value)[2], Constant));
  Term Possible = Value->is(Node::Shared) ? (*Value)[1] : Value;
  if (Possible->is(Node::Choice) && all_of(Possible->Operands, [&](Term Case) {
        // Among pointers, one that was lost track of is not taken to be null.
        return Case->isConstant()
                   ? Case != Constant
                   : Constant == Zero && Case->is(Node::Unknown) &&
                         Possible->has(Node::HasAddress);
      }))
    return Zero;
  return make(Node::IsZero, {subtract(Value, Constant)});
}

Term Terms::equal(Term Left, Term Right) {
  // Two picks from one set need not be the same.
  if (Left == Right)
    return Left->is(Node::Choice) ? truth(unknown()) : One;
  if (Left->isConstant())
    std::swap(Left, Right);
  if (Right == Zero && Left->isCondition())
    return negate(Left);
  if (Right->isConstant() &&
      (!Right->is(Node::Integer) || Left->isConstant() ||
       Left->has(Node::HasAddress) || Left->is(Node::Choice)))
    return compareToConstant(Left, Right);
  return compare(Node::IsZero, subtract(Left, Right));
}

Term Terms::less(Term Left, Term Right) {
  return compare(Node::IsNegative, subtract(Left, Right));
}

Term Terms::truth(Term Value) {
  return Value->isCondition() ? Value : negate(equal(Value, Zero));
}

Term Terms::negate(Term Value) {
  if (Value->is(Node::Not))
    return (*Value)[0];
  if (Value->isCondition())
    return Value->Counterpart
               ? Value->Counterpart
               : Value->Counterpart =
                     allocate({.What = Node::Not, .Operands = Value});
  return equal(Value, Zero);
}

Term Terms::both(Term Left, Term Right) {
  if (Left == One || Right == One)
    return Left == One ? Right : Left;
  SmallVector<Term, 8> Parts;
  for (Term Side : {Left, Right}) {
    if (Side == Zero)
      return Zero;
    if (Side != One)
      append_range(Parts,
                   Side->is(Node::And) ? Side->Operands : ArrayRef(Side));
  }
  sort(Parts, byId);
  Parts.erase(unique(Parts), Parts.end());
  for (Term Part : Parts) {
    if (!Part->is(Node::Not))
      continue;
    // a && !(a && b) is a && !b, and a && !a is false.
    Term Denied = (*Part)[0];
    ArrayRef<Term> Inner =
        Denied->is(Node::And) ? Denied->Operands : ArrayRef(Denied);
    auto IsGiven = [&](Term Case) { return is_contained(Parts, Case); };
    if (none_of(Inner, IsGiven))
      continue;
    Term Open = One, Rest = One;
    for (Term Case : Inner)
      Open = IsGiven(Case) ? Open : both(Open, Case);
    for (Term Other : Parts)
      Rest = Other == Part ? Rest : both(Rest, Other);
    return both(Rest, negate(Open));
  }
  if (Parts.size() <= 1)
    return Parts.empty() ? One : Parts.front();
  return make(Node::And, Parts);
}

Term Terms::either(Term Left, Term Right) {
  return negate(both(negate(Left), negate(Right)));
}

Term Terms::select(Term Condition, Term Then, Term Otherwise) {
  if (Condition->is(Node::Integer) || Then == Otherwise)
    return Condition == Zero ? Otherwise : Then;
  if (Condition->is(Node::Not))
    return select((*Condition)[0], Otherwise, Then);
  if (Then->is(Node::List) || Otherwise->is(Node::List))
    return mergeLists(Condition, Then, Otherwise);
  if (Then->is(Node::Select) && (*Then)[0] == Condition)
    return select(Condition, (*Then)[1], Otherwise);
  if (Otherwise->is(Node::Select) && (*Otherwise)[0] == Condition)
    return select(Condition, Then, (*Otherwise)[2]);

  auto IsTruth = [&](Term Case) {
    return Case->isCondition() || Case == Zero || Case == One;
  };
  if (IsTruth(Then) && IsTruth(Otherwise)) {
    if (Then == One)
      return either(Condition, Otherwise);
    if (Otherwise == One)
      return either(negate(Condition), Then);
    return either(both(Condition, Then), both(negate(Condition), Otherwise));
  }
  // As arithmetic, a step taken and undone under one condition cancels out.
  if (!((Then->Traits | Otherwise->Traits) & Node::HasAddress)) {
    Linear Step(Then);
    Step.add(Otherwise, -1);
    if (Step.Parts.empty())
      return add(Otherwise, Condition, Step.Constant);
    if (all_of(Step.Parts,
               [](auto Part) { return Part.first->isCondition(); })) {
      Linear Form(Otherwise);
      Form.add(Condition, Step.Constant);
      for (auto [Inner, Times] : Step.Parts)
        Form.add(both(Condition, Inner), Times);
      return sum(Form);
    }
  }
  return make(Node::Select, {Condition, Then, Otherwise});
}

} // namespace pooltidy
