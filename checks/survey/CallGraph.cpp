//===- CallGraph.cpp - Who may call whom ----------------------------------===//

#include "survey/CallGraph.h"

using namespace llvm;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;

namespace pooltidy {

/// A long model is mostly cases, of which a call runs one.
constexpr unsigned ModelCost = 15;
constexpr unsigned HighestCost = 1 << 24;
constexpr unsigned DeepestCosting = 400;

CallGraph::CallGraph(Program &Whole, const Classes &Hierarchy,
                     const Flow &Callables)
    : Hierarchy(Hierarchy), Callables(Callables) {
  for (Function *Defined : Whole.definitions())
    if (!Defined->Model) {
      Numbers[Defined] = Vertices.size();
      Vertices.push_back({Defined});
    }
  for (Function *Defined : Whole.definitions())
    if (!Defined->Model)
      scan(*Defined);
  for (const Flow::Call &Each : make_second_range(Callables.calls()))
    for (const Function *Target : Each.Targets)
      link((*this)[*Each.In], (*this)[*Target],
           Each.IsHandedOver ? Hands : Calls);
  for (auto [Number, Each] : enumerate(Vertices)) {
    sort(Each.Callees, [](Edge Left, Edge Right) {
      return std::tie(Left.Other, Left.How) < std::tie(Right.Other, Right.How);
    });
    Each.Callees.erase(unique(Each.Callees,
                              [](Edge Left, Edge Right) {
                                return Left.Other == Right.Other &&
                                       Left.How == Right.How;
                              }),
                       Each.Callees.end());
    for (const auto [Callee, How] : Each.Callees)
      Vertices[Callee].Callers.push_back({Vertex(Number), How});
    addUpCost(Number, 0);
  }
}

void CallGraph::link(Vertex From, Vertex To, Link How) {
  if (To && To != From)
    Vertices[From].Callees.push_back({To, How});
}

CallGraph::Vertex CallGraph::destructionOf(Type &Destroyed) {
  if (Destroyed.isScalar() || (Destroyed.has(facts::Type::TrivialDestructor) &&
                               !Destroyed.DestroyModel))
    return 0;
  const auto [Entry, IsNew] =
      Destructions.try_emplace(&Destroyed, Vertices.size());
  const Vertex Own = Entry->second;
  if (!IsNew)
    return Own;
  Vertices.push_back({.Model = Destroyed.DestroyModel});
  const auto Runs = [&](Vertex Part) {
    link(Own, Part, Calls);
    Vertices[Own].Direct.push_back(Part);
  };
  if (Destroyed.DestroyModel)
    Vertices[Own].Cost = ModelCost;
  else if (Function *Written = Destroyed.member(&facts::Type::Destructor))
    Runs((*this)[*Written]);
  SmallVector<Type *, 8> Parts(Destroyed.bases());
  for (const Field Each : Destroyed.fields())
    Parts.push_back(Each.Holds);
  for (Type *Part : Parts)
    if (Part)
      Runs(destructionOf(*Part));
  if (Destroyed.has(facts::Type::Sealed))
    Parts.assign(Destroyed.arguments());
  else
    Parts.assign({Destroyed.IsArray ? Destroyed.element() : nullptr});
  // What is held by a pointer may be of any subclass.
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    if (Type *Held = Parts[Next]) {
      link(Own, destructionOf(*Held), Calls);
      for (Type *Subclass : Hierarchy.subclasses(*Held))
        if (!is_contained(Parts, Subclass))
          Parts.push_back(Subclass);
    }
  return Own;
}

static Function *calleeOf(const Function &Code, const Instruction &At) {
  return At.Code == Op::Call ? Code.Home->function(At.Subject) : nullptr;
}

SmallSetVector<Function *, 2> CallGraph::namedBy(const Function &Code,
                                                 const Instruction &At) const {
  SmallSetVector<Function *, 2> Targets;
  Function *Named = calleeOf(Code, At);
  const bool IsVirtual = Named && At.Flags & Instruction::Virtual;
  if (Named && (Named->Body || Named->Model || !IsVirtual))
    Targets.insert(Named);
  if (IsVirtual)
    for (const Implementation Each : Hierarchy.implementations(*Named))
      Targets.insert(Each.Method);
  return Targets;
}

SmallVector<Function *, 2> CallGraph::targetsOf(const Function &Code,
                                                const Instruction &At) const {
  SmallSetVector<Function *, 2> Targets = namedBy(Code, At);
  if (const Function *Named = calleeOf(Code, At))
    if (Function *Built = Named->Home->function(Named->Declared->Forwarded))
      Targets.insert(Built);
  if (const auto *Found = Callables.calls().find(&At);
      Found != Callables.calls().end())
    Targets.insert_range(Found->second.Targets);
  return Targets.takeVector();
}

/// Whether a library's container or pointer destroys some of what it holds.
static bool dropsContents(const Function &Method) {
  return Method.Model && Method.owner() &&
         is_contained({"erase", "clear", "reset"},
                      Method.Name.rsplit("::").second);
}

/// The constructor that a library's map runs for a new key.
static const Function *makesEntry(const Function &Method,
                                  const Classes &Hierarchy) {
  if (!Method.Model || !Method.owner() ||
      !Method.Name.ends_with("map::operator[]"))
    return nullptr;
  const Type *Mapped = Method.result().Of;
  return Mapped ? Hierarchy.defaultConstructorOf(*Mapped) : nullptr;
}

void CallGraph::scan(Function &Caller) {
  const Vertex From = (*this)[Caller];
  Module &Home = *Caller.Home;
  const auto Runs = [&](Vertex To) {
    link(From, To, Calls);
    Vertices[From].Direct.push_back(To);
  };
  Vertices[From].Cost = Caller.instructions().size();
  for (const facts::Local &Each : Caller.Body->Locals.of(Home.Facts.Locals))
    if (Home.Facts.Types[Each.Type].CallOperators.Size)
      for (const Function *Operator : Home.type(Each.Type)->callOperators())
        link(From, (*this)[*Operator], Names);
  if (Caller.is(facts::Callee::Constructor) && Caller.owner())
    for (const Function *Method : Classes::ownMethods(*Caller.owner()))
      link(From, (*this)[*Method], Makes);

  for (const Instruction &Step : Caller.instructions()) {
    if (Function *Named = calleeOf(Caller, Step)) {
      Vertices[From].Cost += Named->Model ? ModelCost : 0;
      Runs((*this)[*Named]);
      if (Function *Built = Named->Home->function(Named->Declared->Forwarded))
        Runs((*this)[*Built]);
      if (const Function *Makes = makesEntry(*Named, Hierarchy))
        link(From, (*this)[*Makes], Calls);
      if (dropsContents(*Named))
        link(From, destructionOf(*Named->owner()), Calls);
      if (Step.Flags & Instruction::Virtual)
        for (const Implementation Each : Hierarchy.implementations(*Named))
          link(From, (*this)[*Each.Method], Calls);
    } else if ((Step.Code == Op::Cleanup || Step.Code == Op::Destroy) &&
               Step.Subject) {
      Type &Destroyed = *Home.type(Step.Subject);
      Runs(destructionOf(Destroyed));
      if (Step.Code == Op::Destroy)
        for (Type *Subclass : Hierarchy.subclasses(Destroyed))
          link(From, destructionOf(*Subclass), Calls);
    }
    for (const facts::Operand Each : Step.Operands.of(Home.Facts.Operands)) {
      if (Each.What == facts::Operand::Function && Each.Value)
        link(From, (*this)[*Home.function(Each.Value)], Names);
      if (Each.What != facts::Operand::Global)
        continue;
      const Global &Named = *Home.global(Each.Value);
      if (Function *Start = Named.Home->function(Named.Facts->Initialiser))
        link(From, (*this)[*Start], Names);
    }
  }
}

unsigned CallGraph::addUpCost(Vertex Of, unsigned Depth) {
  Facts &Own = Vertices[Of];
  if (Own.IsCosted || Depth > DeepestCosting)
    return Own.Cost;
  Own.IsCosted = true;
  unsigned Total = Own.Cost;
  for (const Vertex Callee : Own.Direct)
    Total = std::min(HighestCost, Total + addUpCost(Callee, Depth + 1));
  return Own.Cost = Total;
}

bool CallGraph::isLinkedTo(const Function &Code, Link Weakest) const {
  return any_of(callers((*this)[Code]),
                [&](Edge Each) { return Each.How <= Weakest; });
}

bool CallGraph::isCalledOnlyBy(const Function &Code,
                               const Function &Caller) const {
  return all_of(callers((*this)[Code]), [&](Edge Each) {
    return Each.How != Calls || Each.Other == (*this)[Caller];
  });
}

void CallGraph::forEachCallTo(
    const Function &Target,
    function_ref<void(Function &, const Instruction &)> Visit) const {
  for (const auto [Number, How] : callers((*this)[Target]))
    if (Function *Caller = How == Calls ? functionAt(Number) : nullptr)
      for (const Instruction &Step : Caller->instructions())
        if ((Step.Code == Op::Call || Step.Code == Op::CallPointer) &&
            is_contained(targetsOf(*Caller, Step), &Target))
          Visit(*Caller, Step);
}

void CallGraph::search(Set &Into, Vertex Seed, Link Weakest,
                       Edges Facts::*Along) const {
  SmallVector<Vertex, 64> Pending;
  const auto Meet = [&](Vertex Next) {
    if (Next && !Into.test(Next)) {
      Into.set(Next);
      Pending.push_back(Next);
    }
  };
  Meet(Seed);
  while (!Pending.empty())
    for (const auto [Next, How] : Vertices[Pending.pop_back_val()].*Along)
      if (How <= Weakest)
        Meet(Next);
}

CallGraph::Set CallGraph::reaching(ArrayRef<Vertex> Seeds, Link Weakest) const {
  Set Found(size());
  for (const Vertex Seed : Seeds)
    addReaching(Found, Seed, Weakest);
  return Found;
}

CallGraph::Set CallGraph::reachedFrom(ArrayRef<Function *> Seeds,
                                      Link Weakest) const {
  Set Found(size());
  for (const Function *Seed : Seeds)
    addReachedFrom(Found, (*this)[*Seed], Weakest);
  return Found;
}

} // namespace pooltidy
