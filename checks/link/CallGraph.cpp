//===- CallGraph.cpp - Who may call whom ----------------------------------===//

#include "link/CallGraph.h"
#include "models/Primitives.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

/// The most instructions for each Effort but the last.
constexpr std::array<unsigned, 3> MostSteps = {100, 250, 20'000};
constexpr unsigned ShortBody = 400;
/// A long model is mostly cases, of which a call runs one.
constexpr unsigned ModelCost = 25;
constexpr unsigned HighestCost = 1 << 24;
constexpr unsigned DeepestCosting = 400;

CallGraph::CallGraph(Program &Whole) {
  for (Function *Defined : Whole.definitions()) {
    vertexOf(*Defined);
    Instructions += Defined->Body->Instructions.Size;
    if (Defined->Name == "main" && !Defined->is(facts::Callee::Internal))
      Mains.push_back(Defined);
  }
  for (Module *Source : Whole.modules())
    addOverriders(*Source);
  while (!Unscanned.empty()) {
    Function *Next = Unscanned.back();
    Unscanned.pop_back();
    scan(*Next);
  }
  for (unsigned Number = 1; Number < Vertices.size(); ++Number)
    Vertices[Number].Cost =
        Effort(lower_bound(MostSteps, stepsOf(Number, 0)) - MostSteps.begin());
  propagate();
  findConstructors(Whole);
}

void CallGraph::findConstructors(Program &Whole) {
  DenseSet<const Type *> Synchronises;
  for (Function *Defined : Whole.definitions())
    if ((*this)[*Defined].Distance <= 2 &&
        !Defined->is(facts::Callee::Destructor))
      Synchronises.insert(Defined->owner());
  for (Function *Defined : Whole.definitions()) {
    Type *Class = Defined->owner();
    if (!Class || !Defined->is(facts::Callee::Constructor) ||
        Defined->is(facts::Callee::Synthetic) ||
        any_of(Defined->parameters(),
               [&](Parameter Each) { return Each.Of == Class; }))
      continue;
    if (Synchronises.contains(Class))
      Vertices[vertexOf(*Defined)].ToWiring = 0;
    if (Defined->Declared->Parameters.Size == 0)
      DefaultConstructors[Class] = Defined;
    Function *&Best = Constructors[Class];
    if (!Best ||
        Vertices[vertexOf(*Defined)].Steps > Vertices[vertexOf(*Best)].Steps)
      Best = Defined;
  }
  measure(&Summary::ToWiring);
}

unsigned CallGraph::vertexOf(const void *Subject, bool &IsNew) {
  auto [Entry, Added] = Numbers.try_emplace(Subject, Vertices.size());
  IsNew = Added;
  if (IsNew)
    Vertices.emplace_back();
  return Entry->second;
}

unsigned CallGraph::vertexOf(Function &Called) {
  if (Called.Model) {
    const unsigned Number = vertexOf(*Called.Model);
    return Numbers[&Called] = Number;
  }
  bool IsNew = false;
  const unsigned Number = vertexOf(&Called, IsNew);
  if (IsNew && Called.Body)
    Unscanned.push_back(&Called);
  return Number;
}

unsigned CallGraph::destructionOf(Type &Destroyed) {
  bool IsNew = false;
  const unsigned Number = vertexOf(&Destroyed, IsNew);
  if (!IsNew || Destroyed.has(facts::Type::TrivialDestructor))
    return Number;
  auto &Callees = Vertices[Number].Callees;
  if (Function *Own = Destroyed.DestroyModel
                          ? Destroyed.DestroyModel
                          : Destroyed.member(&facts::Type::Destructor))
    Callees.push_back(vertexOf(*Own));
  SmallVector<Type *, 8> Parts(Destroyed.bases());
  for (const Field Each : Destroyed.fields())
    Parts.push_back(Each.Holds);
  for (Type *Part : Parts)
    if (Part && !Part->isScalar())
      Callees.push_back(destructionOf(*Part));
  if (Type *Held = Destroyed.element(); Held && !Held->isScalar())
    Vertices[Number].Indirect.push_back(destructionOf(*Held));
  return Number;
}

void CallGraph::addOverriders(Module &Source) {
  for (auto [Entry, Class] : enumerate(Source.Facts.Types)) {
    if (Class.Overrides.Size == 0 || Source.type(Entry)->Facts != &Class)
      continue;
    const ArrayRef<facts::Index> Pairs = Class.Overrides.of(Source.Facts.Lists);
    for (size_t At = 0; At + 1 < Pairs.size(); At += 2)
      if (Pairs[At] && Pairs[At + 1] && Pairs[At] != Pairs[At + 1]) {
        const unsigned Overrider = vertexOf(*Source.function(Pairs[At + 1]));
        Vertices[vertexOf(*Source.function(Pairs[At]))].Indirect.push_back(
            Overrider);
      }
  }
}

/// Marks the fields whose address is used for anything but reading.
static void noteReassigned(Function &Code) {
  const facts::Unit &Facts = Code.Home->Facts;
  SmallVector<facts::Index, 64> FieldIn(Code.Body->Registers);
  for (const facts::Instruction &Step : Code.instructions()) {
    const bool Reads =
        Step.Code == Op::Load || Step.Code == Op::Field ||
        (Step.Code == Op::Store &&
         Step.Flags & facts::Instruction::Initialise) ||
        (Step.Code == Op::Call &&
         Facts.Callees[Step.Subject].Flags & facts::Callee::Const);
    for (const facts::Operand Each : Step.Operands.of(Facts.Operands))
      if (!Reads && Each.What == facts::Operand::Register &&
          FieldIn[Each.Value])
        Code.Home->field(FieldIn[Each.Value]).Id->IsReassigned = true;
    if (Step.Code == Op::Field)
      FieldIn[Step.Result] = Step.Subject;
  }
}

void CallGraph::scan(Function &Caller) {
  Vertex &From = Vertices[vertexOf(Caller)];
  Module &Home = *Caller.Home;
  From.Steps = Caller.Body->Instructions.Size;
  From.IsShort = From.Steps <= ShortBody;
  if (Caller.IsModel)
    From.Steps = std::min(From.Steps, ModelCost);
  for (const facts::Local &Each : Caller.Body->Locals.of(Home.Facts.Locals))
    if (Home.Facts.Types[Each.Type].CallOperators.Size)
      for (Function *Operator : Home.type(Each.Type)->callOperators())
        From.Indirect.push_back(vertexOf(*Operator));

  if (!Caller.IsModel && !Caller.is(facts::Callee::Constructor))
    noteReassigned(Caller);
  // Otherwise every function that writes a log line would have to be followed.
  const bool OnlyConsults =
      Caller.IsModel &&
      any_of(Caller.instructions(), [](const facts::Instruction &Step) {
        return Step.Code == Op::Primitive &&
               models::Primitive(Step.Subject) == models::Primitive::Consult;
      });
  for (const facts::Instruction &Step : Caller.instructions()) {
    if (Step.Code == Op::Primitive) {
      const auto Used = models::Primitive(Step.Subject);
      if (models::isConcurrent(Used))
        From.Distance = 0;
      if (Used == models::Primitive::Block || Used == models::Primitive::Pause)
        From.ToBlock = 0;
      if (Used == models::Primitive::Spawn || Used == models::Primitive::Submit)
        From.ToStart = 0;
    } else if (Step.Code == Op::Call && Step.Subject) {
      const facts::Callee &Declared = Home.Facts.Callees[Step.Subject];
      for (const facts::Index Called : {Step.Subject, Declared.Forwarded})
        if (Function *Target = Home.function(Called);
            Target && (Target->Model || !Target->is(facts::Callee::Sealed)))
          From.Callees.push_back(vertexOf(*Target));
    } else if ((Step.Code == Op::Cleanup || Step.Code == Op::Destroy) &&
               Step.Subject) {
      From.Callees.push_back(destructionOf(*Home.type(Step.Subject)));
    }
    for (const facts::Operand Each : Step.Operands.of(Home.Facts.Operands)) {
      if (Each.What == facts::Operand::Function && Each.Value)
        From.Indirect.push_back(vertexOf(*Home.function(Each.Value)));
      if (Each.What != facts::Operand::Global)
        continue;
      const Global &Named = *Home.global(Each.Value);
      if (Named.is(facts::Global::ThreadLocal) && !OnlyConsults)
        From.ToThreadLocal = 0;
      if (Function *Start = Named.Home->function(Named.Facts->Initialiser))
        From.Indirect.push_back(vertexOf(*Start));
    }
  }
}

unsigned CallGraph::stepsOf(unsigned Number, unsigned Depth) {
  Vertex &Of = Vertices[Number];
  if (Of.IsCosted || Depth > DeepestCosting)
    return Of.Steps;
  Of.IsCosted = true;
  unsigned Total = Of.Steps;
  for (const unsigned Callee : Of.Callees)
    Total = std::min(HighestCost, Total + stepsOf(Callee, Depth + 1));
  return Of.Steps = Total;
}

/// Counts the calls from each function to the nearest that has a count of 0.
void CallGraph::measure(unsigned Summary::*Calls) {
  std::deque<unsigned> Near;
  for (auto [Number, Each] : enumerate(Vertices))
    if (Each.*Calls == 0)
      Near.push_back(Number);
  for (; !Near.empty(); Near.pop_front())
    for (const unsigned Caller : Vertices[Near.front()].Callers)
      if (Vertices[Caller].*Calls == Far) {
        Vertices[Caller].*Calls =
            std::min(Far - 1, Vertices[Near.front()].*Calls + 1);
        Near.push_back(Caller);
      }
}

void CallGraph::propagate() {
  for (auto [Number, Each] : enumerate(Vertices))
    for (const unsigned Callee :
         concat<unsigned>(Each.Callees, Each.Indirect)) {
      Vertices[Callee].Callers.push_back(Number);
      Vertices[Callee].IsCalled |= Callee != Number;
    }
  for (const auto Calls : {&Summary::Distance, &Summary::ToThreadLocal,
                           &Summary::ToBlock, &Summary::ToStart})
    measure(Calls);
  std::deque<unsigned> Reached;
  for (Function *Main : Mains)
    Reached.push_back(vertexOf(*Main));
  for (; !Reached.empty(); Reached.pop_front())
    if (Vertex &Next = Vertices[Reached.front()];
        !std::exchange(Next.IsReachedByMain, true))
      append_range(Reached, concat<unsigned>(Next.Callees, Next.Indirect));
}

} // namespace pooltidy
