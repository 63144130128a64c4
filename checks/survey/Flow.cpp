//===- Flow.cpp - Where callables go --------------------------------------===//

#include "survey/Flow.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;
using pooltidy::facts::Operand;
using pooltidy::facts::Passing;

namespace pooltidy {

SmallVector<Function *, 2> Flow::operatorsOf(const Type *Of) {
  if (!Of)
    return {};
  if (Of->is(facts::TypeKind::Pointer))
    return operatorsOf(Of->element());
  SmallVector<Function *, 2> Found;
  const bool IsSealed = Of->has(facts::Type::Sealed);
  if (!IsSealed)
    Found = Of->callOperators();
  else if (Of->IsCallable)
    for (const Type *Wrapped : Of->arguments())
      append_range(Found, operatorsOf(Wrapped));
  return Found;
}

/// A closure's own type says what it runs, so only erased ones need a node.
bool Flow::mayHoldCallable(const Type *Of) {
  if (!Of)
    return false;
  if (const auto Known = HoldsCallable.find(Of); Known != HoldsCallable.end())
    return Known->second;
  HoldsCallable[Of] = false;
  // A reference to a function has the function's own type.
  bool Holds = Of->has(facts::Type::FunctionPointer) ||
               Of->Home->Facts.string(Of->Facts->Key).starts_with("F");
  if (Of->has(facts::Type::Sealed))
    Holds = Of->IsCallable || any_of(Of->arguments(), [&](const Type *Each) {
              return mayHoldCallable(Each);
            });
  else if (!Of->is(facts::TypeKind::Record))
    Holds = Holds || mayHoldCallable(Of->element());
  return HoldsCallable[Of] = Holds;
}

Flow::Node Flow::fresh() {
  Nodes.emplace_back();
  return Nodes.size() - 1;
}

Flow::Node Flow::nodeFor(const void *Owner, uintptr_t Part, const Type *Holds) {
  if (!mayHoldCallable(Holds))
    return 0;
  Node &Known = Named[{Owner, Part}];
  return Known ? Known : Known = fresh();
}

/// A unit that only points to a class does not say which instantiation it is,
/// so with no \p Owner the field is that of them all.
Flow::Node Flow::fieldOf(const Type *Owner, Field Member) {
  const size_t Before = Nodes.size();
  const Node Own = nodeFor(Owner, uintptr_t(Member.Id), Member.Holds);
  if (Nodes.size() == Before)
    return Own;
  auto &Others = ByField[Member.Id];
  for (const Node Other : Others)
    if (!Owner || Other == Named.lookup({nullptr, uintptr_t(Member.Id)})) {
      connect(Own, Other);
      connect(Other, Own);
    }
  Others.push_back(Own);
  return Own;
}

Flow::Node Flow::parameterOf(const Function &Code, size_t Position) {
  const ArrayRef<Parameter> All = Code.parameters();
  return Position < All.size() ? nodeFor(&Code, Position + 1, All[Position].Of)
                               : 0;
}

Flow::Node Flow::resultOf(const Function &Code) {
  return nodeFor(&Code, 0, Code.result().Of);
}

void Flow::add(Node To, Function &Callable) {
  if (To && Nodes[To].Holds.insert(&Callable))
    Arrived.emplace_back(To, &Callable);
}

void Flow::connect(Node From, Node To) {
  if (!From || !To || From == To)
    return;
  Nodes[From].FlowsTo.push_back(To);
  for (Function *Each : Nodes[From].Holds)
    add(To, *Each);
}

void Flow::pass(const Invocation &Made, Function &Target) {
  if (!Target.Body)
    return;
  for (auto [Position, Given] : enumerate(Made.Given)) {
    const Node Taken = Given ? parameterOf(Target, Position) : 0;
    connect(Given, Taken);
    if (!Taken)
      continue;
    const auto [Of, How] = Target.parameters()[Position];
    if (How == Passing::Reference ||
        (How == Passing::Value && !Of->has(facts::Type::FunctionPointer)))
      connect(Taken, Given);
  }
  if (Made.Result)
    connect(resultOf(Target), Made.Result);
  if (Made.Result && Target.result().How == Passing::Reference)
    connect(Made.Result, resultOf(Target));
}

void Flow::propagate() {
  for (; !Arrived.empty(); Arrived.pop_front()) {
    const auto [At, Callable] = Arrived.front();
    for (size_t Next = 0; Next < Nodes[At].FlowsTo.size(); ++Next)
      add(Nodes[At].FlowsTo[Next], *Callable);
    for (const Invocation &Made : Nodes[At].InvokedAt) {
      auto Reach = [&](Function &Target) {
        if (Calls.find(Made.At)->second.Targets.insert(&Target))
          pass(Made, Target);
      };
      Reach(*Callable);
      if (Callable->is(Callee::Virtual))
        for (const Implementation Each : Hierarchy.implementations(*Callable))
          Reach(*Each.Method);
    }
  }
}

/// Adds the nodes and edges of one unit's functions.
class Flow::Scanner {
public:
  Scanner(Flow &Graph, Module &Home)
      : Graph(Graph), Home(Home), Owners(Home.Facts.Fields.size()) {
    for (auto [Entry, Class] : enumerate(Home.Facts.Types))
      for (const facts::Index Member : Class.Fields.of(Home.Facts.Lists))
        Owners[Member] = Entry;
  }

  void scan(Function &Body) {
    Code = &Body;
    const size_t Count = Body.parameters().size();
    Registers.assign(std::max<size_t>(Body.Body->Registers,
                                      facts::Function::FirstArgument + Count),
                     0);
    Registers[facts::Function::ResultPlace] = Graph.resultOf(Body);
    for (size_t Position = 0; Position < Count; ++Position)
      Registers[facts::Function::FirstArgument + Position] =
          Graph.parameterOf(Body, Position);
    for (const Instruction &Step : Body.instructions())
      scan(Step, Step.Operands.of(Home.Facts.Operands));
  }

private:
  Node nodeOf(Operand Given) {
    switch (Given.What) {
    case Operand::Register:
      return Registers[Given.Value];
    case Operand::Local: {
      const facts::Local &Variable =
          Code->Body->Locals.of(Home.Facts.Locals)[Given.Value];
      return Graph.nodeFor(&Variable, 0, Home.type(Variable.Type));
    }
    case Operand::Global: {
      const Global *Variable = Home.global(Given.Value);
      return Graph.nodeFor(Variable, 0,
                           Variable->Home->type(Variable->Facts->Type));
    }
    case Operand::Function: {
      const Node Made = Given.Value ? Graph.fresh() : 0;
      if (Made)
        Graph.add(Made, *Home.function(Given.Value));
      return Made;
    }
    default:
      return 0;
    }
  }

  void define(const Instruction &Step, Node Value) {
    Node &Held = Registers[Step.Result];
    if (!Step.Result || !Value)
      return;
    if (Step.Code == Op::Copy || Held) {
      const Node Either = Graph.fresh();
      Graph.connect(Held, Either);
      Graph.connect(Value, Either);
      Value = Either;
    }
    Held = Value;
  }

  void scan(const Instruction &Step, ArrayRef<Operand> Operands) {
    switch (Step.Code) {
    case Op::Copy:
    case Op::Load:
    case Op::Element:
    case Op::ListElement:
    case Op::ForEach:
      return define(Step, Operands.empty() ? 0 : nodeOf(Operands[0]));
    case Op::Field: {
      const Field Member = Home.field(Step.Subject);
      const Type *Owner = Home.type(Owners[Step.Subject]);
      return define(Step, Owner || !Member.Id->Owner.empty()
                              ? Graph.fieldOf(Owner, Member)
                              : nodeOf(Operands[0]));
    }
    case Op::New:
      return define(Step, Graph.nodeFor(&Step, 0, Home.type(Step.Subject)));
    case Op::Store:
    case Op::CopyObject:
      if (const Node To = nodeOf(Operands[0]))
        Graph.connect(nodeOf(Operands[1]), To);
      return;
    case Op::Return:
      if (const Node To = Operands.empty() ? 0 : Graph.resultOf(*Code))
        Graph.connect(nodeOf(Operands[0]), To);
      return;
    case Op::Call:
    case Op::CallPointer:
      return scanCall(Step, Operands);
    default:
      return;
    }
  }

  void invoke(Node Callee, Invocation Made, bool IsHandedOver) {
    Graph.Calls.insert({Made.At, {Code, IsHandedOver}});
    if (Callee)
      Graph.Nodes[Callee].InvokedAt.push_back(std::move(Made));
  }

  void scanCall(const Instruction &Step, ArrayRef<Operand> Operands) {
    const bool IsIndirect = Step.Code == Op::CallPointer;
    Function *Called = IsIndirect ? nullptr : Home.function(Step.Subject);
    Invocation Made{&Step};
    for (const Operand Each : Operands.drop_front(2).drop_back(IsIndirect))
      Made.Given.push_back(nodeOf(Each));
    Made.Result = nodeOf(Operands[0]);
    if (!Made.Result && Called && Step.Result)
      Made.Result = Graph.nodeFor(&Step, 0, Called->result().Of);
    define(Step, Made.Result);
    if (IsIndirect)
      return invoke(nodeOf(Operands.back()), Made, /*IsHandedOver=*/false);
    if (!Called)
      return;

    const Node Given = gatherArguments(Made, *Called);
    const bool IsVirtual = Step.Flags & Instruction::Virtual;
    if (Made.Result || Given) {
      Graph.pass(Made, *Called);
      if (IsVirtual)
        for (const auto Each : Graph.Hierarchy.implementations(*Called))
          Graph.pass(Made, *Each.Method);
    }
    if (Called->Model || (!Called->Body && !IsVirtual))
      scanLibraryCall(Made, *Called, nodeOf(Operands[1]), Given);
  }

  /// One node for all that the call is given.
  Node gatherArguments(const Invocation &Made, const Function &Called) {
    Node All = 0;
    for (auto [Passed, Wanted] : zip(Made.Given, Called.parameters())) {
      const auto Operators = operatorsOf(Wanted.Of);
      if (!All && (Passed || !Operators.empty()))
        All = Graph.Arguments[Made.At] = Graph.fresh();
      Graph.connect(Passed, All);
      for (Function *Each : Operators)
        Graph.add(All, *Each);
    }
    return All;
  }

  /// A library keeps what it is given in the object, and hands it out again.
  void scanLibraryCall(const Invocation &Made, Function &Called, Node This,
                       Node Given) {
    const ModelledCall Does = Graph.Models[Called];
    const bool IsCallOperator = Called.Name.ends_with("operator()");
    if (IsCallOperator && Does.invokes() && !Does.starts() && This)
      return invoke(This, Made, /*IsHandedOver=*/false);
    if (Function *Built = Called.Home->function(Called.Declared->Forwarded);
        Built && Given && Built->parameters().size() <= Made.Given.size())
      Graph.pass(
          {Made.At,
           SmallVector<Node, 2>(
               ArrayRef(Made.Given).take_back(Built->parameters().size()))},
          *Built);
    if (!Called.is(Callee::Const))
      Graph.connect(Given, This);
    Graph.connect(Given, Made.Result);
    Graph.connect(This, Made.Result);
    if (Called.result().How != Passing::Object || !Called.is(Callee::Const))
      Graph.connect(Made.Result, This);
    for (auto [Passed, Wanted] : zip(Made.Given, Called.parameters()))
      if (Wanted.How == Passing::Reference && !isCallable(Wanted.Of)) {
        Graph.connect(Given, Passed);
      } else if (Wanted.How == Passing::Reference && !Does.invokes()) {
        Graph.connect(This, Passed);
      }
    const bool KeepsIt = !Called.Model && This;
    const bool IsHandedOver = Does.starts() || (!Called.Model && !KeepsIt);
    if (Does.starts() || (Given && (Does.invokes() || IsHandedOver)))
      invoke(Given, {Made.At}, IsHandedOver);
    if (Does.uses(models::Primitive::CallMethod) ||
        (!Called.Model && !Called.is(Callee::Sealed)))
      handOverMethods(Made, Called, IsHandedOver);
  }

  /// A library may call the virtual methods of an object that it is given.
  void handOverMethods(const Invocation &Made, const Function &Called,
                       bool IsHandedOver) {
    SmallVector<Type *, 4> Objects(
        map_range(Called.parameters(),
                  [](Parameter Each) { return innermost(Each.Of); }));
    if (Called.Model)
      Objects.push_back(Called.owner());
    for (const Type *Of : Objects)
      if (Of && Of->is(facts::TypeKind::Record))
        for (Function *Method : Graph.Hierarchy.methodsBehind(*Of))
          if (Method->Body)
            Graph.Calls.insert({Made.At, {Code, IsHandedOver}})
                .first->second.Targets.insert(Method);
  }

  Flow &Graph;
  Module &Home;
  /// For each field, the type that declares it: one instantiation or closure.
  std::vector<facts::Index> Owners;
  Function *Code = nullptr;
  std::vector<Node> Registers;
};

Flow::Flow(Program &Whole, const Classes &Hierarchy,
           const ModelledCalls &Models)
    : Hierarchy(Hierarchy), Models(Models) {
  std::optional<Scanner> Unit;
  const Module *Current = nullptr;
  for (Function *Defined : Whole.definitions()) {
    if (std::exchange(Current, Defined->Home) != Defined->Home)
      Unit.emplace(*this, *Defined->Home);
    if (!Defined->Model)
      Unit->scan(*Defined);
  }
  propagate();
}

} // namespace pooltidy
