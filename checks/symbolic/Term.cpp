//===- Term.cpp - Symbolic values -----------------------------------------===//

#include "symbolic/Term.h"
#include "symbolic/Bounds.h"
#include "symbolic/Cell.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

using namespace llvm;

namespace pooltidy {

/// Terms past these sizes are blurred, which keeps every operation cheap.
constexpr uint32_t LargestTerm = 120, HeaviestOperand = 1000;
constexpr size_t MostAlternatives = bounds::Alternatives.Most;

static int64_t saturate(int64_t Value) {
  return std::clamp(Value, -LargestNumber, LargestNumber);
}

void Linear::add(Term Added, int64_t Times) {
  if (Added->is(Node::Scaled))
    return add((*Added)[0], saturate(Times * Added->Number));
  if (Added->is(Node::Not)) {
    Constant = saturate(Constant + Times);
    return add((*Added)[0], -Times);
  }
  if (Added->is(Node::Integer) || Added->is(Node::Sum)) {
    Constant = saturate(Constant + Times * Added->Number);
    for (Term Part : Added->Operands)
      add(Part, Times);
    return;
  }
  auto *Slot = partition_point(
      Parts, [&](const auto &Part) { return byId(Part.first, Added); });
  if (Slot == Parts.end() || Slot->first != Added)
    Slot = Parts.insert(Slot, {Added, 0});
  Slot->second = saturate(Slot->second + Times);
  if (Slot->second == 0)
    Parts.erase(Slot);
}

int64_t Linear::coefficient(Term Atom) const {
  for (auto [Part, Times] : Parts)
    if (Part == Atom)
      return Times;
  return 0;
}

Key keyOf(Topic Subject) {
  if (const auto *Place = dyn_cast_if_present<Cell *>(Subject))
    return Place;
  if (const auto *Code = dyn_cast_if_present<Function *>(Subject))
    return Code;
  return dyn_cast_if_present<const Context *>(Subject);
}

Terms::Terms() {
  for (auto [Slot, Made] : enumerate(Small))
    Made = allocate({.What = Node::Integer, .Number = int64_t(Slot) - 2});
  Zero = integer(0);
  One = integer(1);
  Cores = fresh(Node::Cores);
  Overflow = unknownOf(nullptr, Node::Dropped);
}

static uint8_t ownTraits(const Node &Shape) {
  switch (Shape.What) {
  case Node::Address:
  case Node::Function:
    return Node::HasAddress;
  case Node::Unknown:
  case Node::Derived:
  case Node::Appended:
    return Node::HasUnknown;
  case Node::Cores:
    return Node::HasCores;
  case Node::External:
    return Node::HasExternal;
  case Node::Shared:
    return Node::HasShared;
  case Node::Carried:
    return Node::HasCarried;
  case Node::Inherited:
    return Node::HasInherited;
  default:
    return Shape.isCondition() ? Node::HasCondition : 0;
  }
}

Term Terms::allocate(Node Shape) {
  const bool IsComputed = Shape.is(Node::Derived) || Shape.is(Node::Appended);
  uint8_t Passed = 0;
  for (auto [Position, Operand] : enumerate(Shape.Operands)) {
    const bool IsGate =
        Shape.isCondition() || (Shape.is(Node::Select) && Position == 0);
    Passed |= Operand->Traits & ~(IsGate ? Node::HasAddress : 0);
    if (!Shape.isSymbol())
      Shape.Size = SaturatingAdd(Shape.Size, Operand->Size);
    if (!Shape.isSymbol() || IsComputed || Position == 0)
      Shape.Weight = SaturatingAdd(Shape.Weight, Operand->Weight);
  }
  if (IsComputed)
    Passed &= ~(Node::HasAddress | Node::HasCondition);
  // A number that a loop works on still comes of what it began with.
  else if (Shape.is(Node::InRegister) && !(Passed & Node::HasAddress))
    Passed &= Node::HasInherited;
  else if (Shape.isSymbol())
    Passed &= Node::HasAddress;
  Shape.Traits = Passed | ownTraits(Shape);
  Shape.Id = Count++;
  Shape.Operands = Shape.Operands.copy(Arena);
  return new (Arena) Node(Shape);
}

Term Terms::intern(const Node &Shape) {
  const auto Hash = [&] {
    uint64_t Sum = mix(mix(Shape.What << 8 | Shape.Which, Shape.Number),
                       uintptr_t(Shape.Subject.getOpaqueValue()));
    for (Term Operand : Shape.Operands)
      Sum = mix(Sum, Operand);
    return Sum;
  };
  const auto Matches = [&](const Node &Other) {
    return Other.What == Shape.What && Other.Which == Shape.Which &&
           Other.Number == Shape.Number && Other.Subject == Shape.Subject &&
           Other.Operands == Shape.Operands;
  };
  Term &Entry = Shape.Operands.empty()
                    ? Known.find(Hash(), Matches)
                    : Known.find((*max_element(Shape.Operands, byId))->Users,
                                 Hash, Matches);
  if (!Entry)
    Entry = allocate(Shape);
  return Entry;
}

/// Symbols that hold one another twice over would take exponential time to
/// look into, so they hold only so much.
SmallVector<Term, 4> Terms::lightened(ArrayRef<Term> Operands) {
  SmallVector<Term, 4> Light(Operands);
  for (Term &Operand : Light)
    if (Operand->Weight > HeaviestOperand)
      Operand = Operand->has(Node::HasAddress) ? pointees(Operand) : unknown();
  return Light;
}

Term Terms::symbol(Node::Kind What, Topic Subject, Node::Aspect Which,
                   ArrayRef<Term> Operands, int64_t Number) {
  assert(Which != Node::Fresh && "a fresh symbol is never looked up");
  return intern({.What = What,
                 .Which = Which,
                 .Number = Number,
                 .Subject = Subject,
                 .Operands = lightened(Operands)});
}

Term Terms::fresh(Node::Kind What, Topic Subject, ArrayRef<Term> Operands) {
  return allocate(
      {.What = What, .Subject = Subject, .Operands = lightened(Operands)});
}

Term Terms::setting(Topic Subject, Term Default) {
  return allocate({.What = Node::Unknown,
                   .IsSetting = true,
                   .Subject = Subject,
                   .Operands = lightened(Default)});
}

Term Terms::make(Node::Kind What, ArrayRef<Term> Operands, int64_t Number) {
  Term Made = intern({.What = What, .Number = Number, .Operands = Operands});
  // Blurring would hide that a thread-local may still be as it was found, and
  // few terms tell of one.
  const unsigned Largest =
      LargestTerm * (Made->has(Node::HasInherited) ? 8 : 1);
  return Made->Size > Largest &&
                 !Made->isAnyOf(Node::Choice, Node::List, Node::Repeat)
             ? blur(Made)
             : Made;
}

Term Terms::blur(Term TooLarge) {
  if (TooLarge->has(Node::HasAddress))
    return choice({TooLarge});
  return TooLarge->isCondition() ? truth(unknown()) : unknown();
}

Term Terms::integer(int64_t Value) {
  if (const auto Slot = uint64_t(Value + 2); Slot < Small.size())
    return Small[Slot];
  return intern({.What = Node::Integer, .Number = saturate(Value)});
}

Term Terms::address(Cell *Place) {
  if (!Place->Address)
    Place->Address = fresh(Node::Address, Place);
  return Place->Address;
}

Term Terms::string(StringRef Text) {
  StringMapEntry<Term> &Entry = *Strings.try_emplace(Text).first;
  if (!Entry.second)
    Entry.second = fresh(Node::String, &std::as_const(Entry));
  return Entry.second;
}

Term Terms::function(Function *Code) {
  return intern({.What = Node::Function, .Subject = Code});
}

Term Terms::sum(const Linear &Form) {
  if (Form.Parts.empty())
    return integer(Form.Constant);
  if (Form.Parts.size() == 1) {
    auto [Atom, Times] = Form.Parts.front();
    if (Times == 1 && Form.Constant == 0)
      return Atom;
    if (Times == -1 && Form.Constant == 1 && Atom->isCondition())
      return negate(Atom);
  }
  SmallVector<Term, 4> Parts;
  for (auto [Atom, Times] : Form.Parts)
    Parts.push_back(Times == 1 ? Atom : make(Node::Scaled, {Atom}, Times));
  return make(Node::Sum, Parts, Form.Constant);
}

Term Terms::add(Term Left, Term Right, int64_t Times) {
  if (Right == Zero && !Left->is(Node::Scaled))
    return Left;
  Linear Form(Left);
  Form.add(Right, Times);
  return sum(Form);
}

Term Terms::multiply(Term Left, Term Right) {
  const Linear First(Left), Second(Right);
  Linear Form;
  Form.add(Right, First.Constant);
  for (auto [Atom, Times] : First.Parts) {
    Form.add(Atom, saturate(Times * Second.Constant));
    for (auto [Other, OtherTimes] : Second.Parts) {
      SmallVector<Term, 4> Factors;
      for (Term Factor : {Atom, Other})
        append_range(Factors, Factor->is(Node::Product) ? Factor->Operands
                                                        : ArrayRef(Factor));
      sort(Factors, byId);
      Form.add(make(Node::Product, Factors), saturate(Times * OtherTimes));
    }
  }
  return sum(Form);
}

Term Terms::divide(Term Left, Term Right) {
  if (Right == One)
    return Left;
  if (Left->is(Node::Integer) && Right->is(Node::Integer) && Right != Zero)
    return integer(Left->Number / Right->Number);
  return make(Node::Quotient, {Left, Right});
}

Term Terms::min(Term Left, Term Right) {
  return select(less(Right, Left), Right, Left);
}

Term Terms::max(Term Left, Term Right) {
  return select(less(Left, Right), Right, Left);
}

Term Terms::choice(ArrayRef<Term> Alternatives) {
  SmallVector<Term, 8> Cases;
  SmallPtrSet<Term, 16> Seen;
  for (Term Alternative : Alternatives)
    if (!Alternative->is(Node::Choice) || Seen.insert(Alternative).second)
      forEachAlternative(Alternative, [&](Term Case) {
        if (Seen.insert(Case).second)
          Cases.push_back(Case);
      });
  sort(Cases, byId);
  if (Cases.size() > MostAlternatives) {
    const auto Others = std::ranges::stable_partition(
        Cases, [](Term Case) { return Case->has(Node::HasAddress); });
    const size_t Pointers = Cases.size() - Others.size();
    Cases.resize(std::min(Pointers, MostAlternatives - 1));
    Cases.push_back(Pointers < MostAlternatives ? unknown() : Overflow);
  }
  return Cases.size() == 1 ? Cases.front() : make(Node::Choice, Cases);
}

Term Terms::list(ArrayRef<Term> Items) {
  SmallVector<Term, 8> Kept;
  for (Term Item : Items)
    append_range(Kept, itemsOf(Item));
  if (Kept.size() > MostAlternatives) {
    Kept.erase(Kept.begin(), Kept.end() - MostAlternatives);
    Kept.front() = repeat(unknownOf(nullptr, Node::Repeats), Overflow);
  }
  // A container with just the elements that it inherited is as it was.
  if (Kept.size() == 1 && Kept.front()->is(Node::Inherited))
    return Kept.front();
  return Kept.empty() ? Zero : make(Node::List, Kept);
}

Term Terms::repeat(Term Count, Term Item) {
  if (Item->is(Node::Repeat))
    return repeat(multiply(Count, (*Item)[0]), (*Item)[1]);
  if (Count == Zero || Count == One)
    return Count == Zero ? Zero : Item;
  return make(Node::Repeat, {Count, Item});
}

/// One list in which each element is there as often as the paths say.
Term Terms::mergeLists(Term Condition, Term Then, Term Otherwise) {
  struct Entry {
    Term Element;
    std::array<Term, 2> Counts;
  };
  SmallVector<Entry, 8> Entries;
  for (auto [Side, Items] : enumerate(std::array{Then, Otherwise}))
    for (Term Item : itemsOf(Items)) {
      Term Element = elementOf(Item);
      auto *Found = find_if(
          Entries, [&](const Entry &Seen) { return Seen.Element == Element; });
      Entry &Slot = Found != Entries.end()
                        ? *Found
                        : Entries.emplace_back(Entry{Element, {Zero, Zero}});
      Slot.Counts[Side] = Item->is(Node::Repeat) ? (*Item)[0] : One;
    }
  SmallVector<Term, 8> Items;
  for (const Entry &Slot : Entries)
    Items.push_back(repeat(select(Condition, Slot.Counts[0], Slot.Counts[1]),
                           Slot.Element));
  return list(Items);
}

Term Terms::rewrite(Term Whole, uint8_t Traits,
                    function_ref<Term(Term)> Replace) {
  if (!Whole->has(Traits))
    return Whole;
  if (Term Replaced = Replace(Whole))
    return Replaced;
  if (Whole->isSymbol())
    return Whole;
  SmallVector<Term, 4> Parts;
  for (Term Operand : Whole->Operands) {
    Parts.push_back(rewrite(Operand, Traits, Replace));
    if (Whole->is(Node::Select) && Parts.front()->is(Node::Integer))
      return rewrite((*Whole)[Parts.front() == Zero ? 2 : 1], Traits, Replace);
  }
  if (ArrayRef(Parts) == Whole->Operands)
    return Whole;
  auto Fold = [&](Term Total, auto Combine) {
    for (Term Part : Parts)
      Total = Combine(Total, Part);
    return Total;
  };
  switch (Whole->What) {
  case Node::Sum: {
    Linear Form(integer(Whole->Number));
    for (Term Part : Parts)
      Form.add(Part, 1);
    return sum(Form);
  }
  case Node::Scaled:
    return add(Zero, Parts[0], Whole->Number);
  case Node::Product:
    return Fold(One,
                [&](Term Total, Term Part) { return multiply(Total, Part); });
  case Node::Quotient:
    return divide(Parts[0], Parts[1]);
  case Node::IsZero: {
    // A comparison of pointers is stored as their difference.
    Linear Form(Parts[0]);
    for (auto [Atom, Times] : Form.Parts)
      if (Atom->isConstant())
        return equal(add(Atom, Parts[0], -Times), Atom);
    return equal(Parts[0], Zero);
  }
  case Node::IsNegative:
    return less(Parts[0], Zero);
  case Node::Not:
    return negate(Parts[0]);
  case Node::And:
    return Fold(One, [&](Term Total, Term Part) { return both(Total, Part); });
  case Node::Select:
    return select(Parts[0], Parts[1], Parts[2]);
  case Node::Choice:
    return choice(Parts);
  case Node::List:
    return list(Parts);
  default:
    return repeat(Parts[0], Parts[1]);
  }
}

Term Terms::pointees(Term Pointer) {
  if (Pointer->isConstant() || !Pointer->has(Node::HasAddress))
    return Pointer;
  if (Pointer->Pointees)
    return Pointer->Pointees;
  ArrayRef<Term> Sources = Pointer->Operands;
  if (Pointer->is(Node::Shared))
    Sources = Sources.slice(1, 1);
  else if (Pointer->is(Node::Select))
    Sources = Sources.drop_front();
  else if (!Pointer->isSymbol() && !Pointer->is(Node::Choice))
    return Pointer;
  SmallVector<Term, 8> Cases;
  bool HasOther = false;
  for (Term Source : Sources)
    forEachAlternative(pointees(Source), [&](Term Case) {
      if (Case->isConstant() || Case == Overflow ||
          !std::exchange(HasOther, true))
        Cases.push_back(Case);
    });
  return Pointer->Pointees = choice(Cases);
}

Term Terms::ownView(Term Whole) {
  return rewrite(Whole, Node::HasShared, [&](Term Part) {
    return Part->is(Node::Shared) ? ownView((*Part)[0]) : nullptr;
  });
}

Term Terms::settle(Term Known) {
  return rewrite(Known, Node::HasInherited, [](Term Part) {
    return Part->is(Node::Untouched) ? (*Part)[0] : nullptr;
  });
}

Term Terms::onEntry(Term Whole, const Context *Loop) {
  return rewrite(Whole, Node::HasCarried, [&](Term Part) -> Term {
    if (!Part->is(Node::Carried) || (Loop && Part->context() != Loop))
      return nullptr;
    return Loop ? (*Part)[0] : onEntry(ownView((*Part)[0]));
  });
}

void forEachSymbol(Term Whole, function_ref<void(Term)> Visit) {
  if (Whole->isSymbol())
    return Visit(Whole);
  for (Term Operand : Whole->Operands)
    forEachSymbol(Operand, Visit);
}

void forEachAlternative(Term Whole, function_ref<void(Term)> Visit) {
  if (!Whole->is(Node::Select) && !Whole->is(Node::Choice))
    return Visit(Whole);
  for (Term Case : Whole->Operands.drop_front(Whole->is(Node::Select)))
    forEachAlternative(Case, Visit);
}

SmallVector<Term, 4> itemsOf(Term List) {
  if (List->is(Node::List))
    return to_vector<4>(List->Operands);
  if (List->equals(0))
    return {};
  return {List};
}

} // namespace pooltidy
