//===- Narrator.cpp - Putting the task graph into words -------------------===//

#include "explain/Narrator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using pooltidy::facts::Callee;

namespace pooltidy {

void addNote(Finding &Found, Position Where, const Twine &Text) {
  const Remark Note{std::move(Where), Text.str()};
  if (!Note.Where.File.empty() && !is_contained(Found.Notes, Note))
    Found.Notes.push_back(Note);
}

void addAdvice(Finding &Found, const Twine &Text) {
  Found.Notes.push_back({Found.Warning.Where, Text.str()});
}

Narrator::Narrator(const TaskGraph &Graph,
                   const std::deque<ResourcePool> &Resources)
    : Graph(Graph) {
  for (const Executor &Pool : Graph.Executors) {
    Pools.insert(Pool.Place);
    // An actor's methods are the user's own; its mailbox's are not.
    const Queue &Work = *Pool.Queues.front();
    if (!Work.HoldsData)
      Machines.insert(Pool.Place);
    else
      for (const Activation *Task : Pool.Tasks)
        Turns.insert(Task->Start);
    if (const Cell *Items = Work.Place->Parent; Items && Items->Parent &&
                                                Items->Parent != Pool.Place &&
                                                !Work.IsModelled)
      Machines.insert(Items->Parent);
  }
  for (const ResourcePool &Pool : Resources) {
    Pools.insert(Pool.Place);
    Lenders.insert(Pool.Place);
    Machines.insert(Pool.Place);
  }
}

static bool isShown(const Context *Site) {
  return Site->isVisible() && !(Site->In->is(Callee::Synthetic) &&
                                Site->In->is(Callee::Constructor));
}

static const Context *startOf(const Context *Site) {
  while (Site && Site->What != Context::Start)
    Site = Site->Parent;
  return Site;
}

Position Narrator::exactly(const Context *Site) {
  while (Site && !isShown(Site))
    Site = Site->Parent;
  return Site ? Site->position() : Position{};
}

SmallVector<Narrator::Step, 8> Narrator::stepsTo(const Context *Site) {
  SmallVector<Step, 8> Steps;
  for (const Context *Line = Site; Line && Line->What != Context::Start;
       Line = Line->caller()) {
    if (Line->What == Context::Call)
      for (Step &Each : Steps)
        Each.Inside = Each.Inside || Each.Line == Line ? Each.Inside : Line;
    if ((Line == Site || Line->What == Context::Call) && isShown(Line))
      Steps.push_back({Line, nullptr});
  }
  std::ranges::reverse(Steps);
  return Steps;
}

/// As the functions of a C library do.
bool Narrator::takesPoolFirst(const Function &Code) const {
  const Type *First =
      Code.parameters().empty() ? nullptr : Code.parameters().front().Of;
  return First && First->is(facts::TypeKind::Pointer) &&
         any_of(Pools, [&](const Cell *Pool) {
           return Pool->Holds && Pool->Holds == First->element() &&
                  Pool->Holds->has(facts::Type::TrivialCopy);
         });
}

/// Whether \p Object has the field \p Awaited, or is a handle to its owner.
bool Narrator::ownsField(const Cell *Object, const Cell *Awaited) const {
  if (Awaited && Awaited->Field == Graph.W.Size)
    Awaited = Awaited->Parent;
  if (!Object || !Awaited || !Awaited->isNamedField())
    return false;
  if (Awaited->Parent == Object)
    return true;
  if (!Object->Holds)
    return false;
  const SmallVector<Field, 8> Fields = Object->Holds->fields();
  return Fields.size() == 1 && Fields[0].Holds &&
         Fields[0].Holds->element() == Awaited->Parent->Holds;
}

/// Whether a pool is a variable of the function that \p Call runs.
bool Narrator::declaresPool(const Context &Call) const {
  return any_of(Pools, [&](const Cell *Pool) {
    const Context *Made = Pool->Root->Made;
    while (Made && Made->What != Context::Call)
      Made = Made->Parent;
    return Made == &Call && Pool->Root->Kind == Object::Automatic &&
           !Pool->Root->Name.empty();
  });
}

/// Generic code takes the work as an argument, or belongs to a pool or to the
/// object that is waited on, or is written inside such code.
bool Narrator::isHelper(const Context *Call, const Cell *Machinery) const {
  if (!Call || Call->What == Context::Start)
    return !Turns.contains(Call);
  const Function &Code = *Call->Callee;
  const Cell *Object = Call->Receiver;
  // An active object runs the methods that it is given pointers to.
  const bool IsGiven = Call->At && Call->At->Code == facts::Op::CallPointer;
  if (!Code.is(Callee::System) && declaresPool(*Call))
    return false;
  if (Code.is(Callee::System) || (Machines.contains(Object) && !IsGiven) ||
      Graph.W.All.Map.takesWork(Code) || (!Object && takesPoolFirst(Code)))
    return true;
  const bool IsPoolsCount =
      Object && Lenders.contains(Object->Parent) && Object->contains(Machinery);
  return IsPoolsCount || ownsField(Object, Machinery) || Code.isGeneric();
}

/// Whether \p Line calls a member that can hold any callable.
static bool callsStoredWork(const Context &Line) {
  const Cell *Called = Line.What == Context::Call ? Line.Receiver : nullptr;
  return Called && Called->isNamedField() && Line.Callee->IsModel &&
         isCallable(Called->Holds);
}

Position Narrator::place(const Context *Site, const Context *Other,
                         const Cell *Machinery) const {
  SmallVector<Step, 8> Steps = stepsTo(Site);
  if (Other) {
    auto *Parted = find_if(
        Steps, [&](const Step &Each) { return !Each.Line->contains(Other); });
    if (Parted != Steps.end() && Parted->Inside &&
        Parted->Inside->contains(Other)) {
      Steps.erase(Parted + 1, Steps.end());
      Machinery = nullptr;
    }
  }
  const Cell *Inner = nullptr, *Called = nullptr;
  for (const Step &Each : reverse(Steps)) {
    // Only the innermost object is the machinery; those that use it are not.
    const Cell *Object = Each.Inside ? Each.Inside->Receiver : nullptr;
    const bool MakesGuard = Lenders.contains(std::exchange(Called, Object)) &&
                            Object && Object->Holds &&
                            Each.Inside->Callee->is(Callee::Constructor) &&
                            Object->Root->Kind == Object::Automatic &&
                            Object->Holds->member(&facts::Type::Destructor);
    if (!MakesGuard &&
        !(&Each != &Steps.back() && callsStoredWork(*Each.Line)) &&
        !isHelper(Each.Inside ? Each.Inside : startOf(Site),
                  !Inner || Object == Inner ? Machinery : nullptr))
      return Each.Line->position();
    Inner = Inner ? Inner : Object;
  }
  for (const Step &Each : reverse(Steps))
    if (Each.Inside && !Each.Line->In->is(Callee::System) &&
        !Machines.contains(Each.Inside->Receiver) &&
        !ownsField(Each.Inside->Receiver, Machinery))
      return Each.Line->position();
  // Nothing here is the user's, so it is where this thread or task was started.
  Site = startOf(Site);
  return Site && Site->Parent->At
             ? place(Site->Parent)
             : exactly(Steps.empty() ? nullptr : Steps.back().Line);
}

Position Narrator::place(const Wait &Waited, const Context *Other) const {
  // A loop around a helper that only blocks is where the waiting is.
  const Context *Line = Waited.Site;
  for (const Context *Outer = Line; Outer != Waited.Tested;
       Outer = Outer->Parent)
    Line = Outer;
  return place(Line, Other,
               Waited.Conditions.empty() ? nullptr
                                         : &Waited.Conditions.front().cell());
}

std::string Narrator::shortName(const Function &Of) {
  const Type *Class = Of.owner();
  if (Class && Class->is(facts::TypeKind::Closure)) {
    StringRef Outer = Of.Name.take_front(Of.Name.find("::(lambda)"));
    return ("lambda in " + lastComponent(Outer)).str();
  }
  return ((Class ? lastComponent(Class->Name) + "::" : Twine()) +
          lastComponent(Of.Name))
      .str();
}

void Narrator::addSubmit(Finding &Found, const Activation &Task,
                         const Twine &Text) const {
  const Executor *Loop = Task.HandlesEvents ? Graph.executorOf(Task) : nullptr;
  addNote(Found, submitOf(Task),
          Loop ? quoted(*Loop->Place) + " gets its events here, and runs their "
                                        "handlers as it does its tasks"
               : Text.str());
}

void Narrator::addCalls(Finding &Found, const Context *Site) const {
  for (const Step &Each : stepsTo(Site)) {
    const Context &Line = *Each.Line;
    if (Line.What != Context::Call || Line.Callee->IsModel ||
        Line.Callee->is(Callee::Synthetic | Callee::System) ||
        Line.Callee->Name.ends_with("operator()") ||
        isHelper(Each.Inside, nullptr))
      continue;
    const Function *Named = Line.At->Flags & facts::Instruction::Virtual
                                ? Line.In->Home->function(Line.At->Subject)
                                : nullptr;
    const bool IsThroughBase =
        Named && Named->owner() && Named->owner() != Line.Callee->owner();
    if (const Cell *Object = Line.Receiver;
        IsThroughBase && Object && Object->Root->IsStandIn &&
        Object->Root->Kind == Object::External)
      addNote(Found, Line.position(),
              "calls '" + shortName(*Line.Callee) +
                  "', assuming that the library's caller passes a '" +
                  lastComponent(Object->Holds->Name) + "'");
    else if (Line.position() != Found.Warning.Where || IsThroughBase)
      addNote(Found, Line.position(),
              "calls '" + shortName(*Line.Callee) + "'" +
                  (IsThroughBase ? " through '" +
                                       lastComponent(Named->owner()->Name) + "'"
                                 : Twine()));
  }
}

void Narrator::addWiring(Finding &Found, const Trail *Route,
                         const Executor &Pool) const {
  SmallVector<const Trail *, 4> Stores;
  for (; Route; Route = Route->Before)
    if (Route->What == Trail::Stored)
      Stores.push_back(Route);
  SmallDenseSet<StringRef, 4> Named;
  for (auto [Index, Each] : enumerate(Stores)) {
    // The line that hands the pool over is where the way to this store parts
    // from the way to where the pointer was before.
    const Context *Before =
        Index + 1 < Stores.size() ? Stores[Index + 1]->Site : Pool.Made;
    const Context *Line = Each->Site;
    for (const Step &Outer : stepsTo(Each->Site))
      if (Line = Outer.Line; !Line->contains(Before))
        break;
    if (Each->Place->name() != name(*Pool.Place) &&
        Named.insert(Each->Place->name()).second)
      addNote(Found, exactly(Line),
              "'" + Each->Place->name() + "' is " + quoted(*Pool.Place) +
                  " for this object");
  }
}

/// As the settings name it.
static std::string settingName(const Cell &Source) {
  return Source.isNamedField()
             ? (lastComponent(Source.Field->Owner) + "::" + Source.Field->Name)
                   .str()
             : Source.name().str();
}

/// The field or variable that an unknown size is read from.
static const Cell *unknownSource(const Size &Given) {
  const Cell *Source = nullptr;
  if (!Given.Count || !Given.Count->has(Node::HasUnknown | Node::HasExternal))
    return nullptr;
  for (const Trail *Step = Given.Origin; Step; Step = Step->Before)
    if (Step->What == Trail::Input)
      return Step->Place;
  const Linear Form(Given.Count);
  for (Term Atom : make_first_range(Form.Parts))
    if (const Cell *Read = dyn_cast_if_present<Cell *>(Atom->Subject);
        Read && Read->isSettable())
      Source = Read;
  return Source;
}

Remark Narrator::origin(const Size &Given, const Context *Made) const {
  if (Given.Declared)
    return {Given.Declared->position(), "declared"};
  if (const Cell *Source = unknownSource(Given))
    return {place(Made),
            "which '--set " + settingName(*Source) + "=N' would settle"};
  const Trail *First = Given.Origin;
  while (First && First->What != Trail::Literal &&
         First->What != Trail::Setting)
    First = First->Before;
  if (First && (First->Place->isNamedField() || First->Place->Root->Variable)) {
    const std::string Name = settingName(*First->Place);
    if (First->What == Trail::Setting)
      return {place(Made), "given for '" + Name + "'"};
    return {exactly(First->Site),
            (Given.IsDefault ? "the default of '" : "from '") + Name + "'"};
  }
  return {place(Made), Given.IsDefault ? "a default" : "set"};
}

void Narrator::addOrigin(Finding &Found, const Size &Given, const Cell &Pool,
                         const Context *Made, StringRef Unit) const {
  const Remark From = origin(Given, Made);
  const Position Built = place(Made);
  if (From.Where != Built)
    addNote(Found, Built, quoted(Pool) + " is made here");
  addNote(Found, From.Where,
          quoted(Pool) + " has " + counted(Given.Count, Unit) +
              (From.Text == "set" ? "" : ", " + From.Text));
}

const Cell &Narrator::wrapperOf(const Cell &Place) {
  const Cell *Field = Place.Parent ? &Place : Place.Root->NamedBy;
  const Cell *Outer = Field ? Field->Parent : nullptr;
  const bool Wraps = Outer && Field->isNamedField() && Outer->Holds &&
                     Outer->Holds->Facts->Fields.Size == 1 &&
                     Outer->Holds->Facts->Bases.Size == 0;
  return Wraps && !wrapperOf(*Outer).name().empty() ? wrapperOf(*Outer) : Place;
}

/// The named object that holds \p Place behind an interface which it has too.
static const Cell *decoratorOf(const Cell &Place) {
  const Cell *Field = Place.Parent ? nullptr : Place.Root->NamedBy;
  if (!Field || !Field->isNamedField() || !Field->Holds)
    return nullptr;
  const Type *Interface = Field->Holds->element(),
             *Outer = Field->Parent->Holds;
  return Interface && Outer && Outer->Name != Interface->Name &&
                 Outer->derivesFrom(Interface->Name) &&
                 !Field->Parent->name().empty()
             ? Field->Parent
             : nullptr;
}

static std::string plainName(const Cell &Place) {
  if (const Cell *Decorator = decoratorOf(Place))
    return Decorator->name().str();
  // What a handle points to is known by the handle's name.
  const bool IsImplementation =
      !Place.Parent && Place.Holds && Place.Root->NamedBy &&
      Place.Root->NamedBy->isNamedField() &&
      (Place.Holds->Name.starts_with(
           (Place.Root->NamedBy->Field->Owner + "::").str()) ||
       Place.Root->NamedBy->Field->Name.contains_insensitive("impl"));
  for (const Cell *Named = IsImplementation ? &Narrator::wrapperOf(Place)
                                            : &Place;
       Named; Named = Named->Root->Container) {
    // The parts of a tuple have no names that a user knows.
    while (Named->Parent && Named->name().contains('#'))
      Named = Named->Parent;
    if (!Named->name().empty())
      return Named->name().str();
  }
  return Place.Holds ? lastComponent(Place.Holds->Name).str() : "pool";
}

std::string Narrator::name(const Cell &Place) const {
  // Two pools of one name are told apart by the objects that own them.
  auto OwnerOf = [](const Cell *Part) {
    return Part->Parent ? Part->Parent : Part->Root->NamedBy;
  };
  const std::string Own = plainName(Place);
  for (const Cell *Twin : Pools) {
    if (Twin == &Place || !Pools.contains(&Place) || plainName(*Twin) != Own)
      continue;
    for (const Cell *Mine = OwnerOf(&Place);
         Mine && Twin && (Twin = OwnerOf(Twin)); Mine = OwnerOf(Mine))
      if (!Mine->name().empty() && Mine->name() != Twin->name() &&
          Mine->name() != Own)
        return (Mine->name() + "." + Own).str();
  }
  return Own;
}

std::string Narrator::describe(const Executor &Pool) const {
  return quoted(*Pool.Place) + " (" + counted(Pool.Threads.Count, "thread") +
         ")";
}

std::string Narrator::counted(Term Count, StringRef Noun) const {
  if (!Count)
    return ("unlimited " + Noun + "s").str();
  if (Count->has(~(Node::HasCondition | Node::HasCores)))
    return ("an unknown number of " + Noun + "s").str();
  return (spell(Count) + " " + Noun + (Count->equals(1) ? "" : "s")).str();
}

std::string Narrator::spell(Term Count, StringRef Unknown) const {
  Terms &Make = Graph.Make;
  auto Factor = [&](Term Part) {
    return Part->is(Node::Sum) ? "(" + spell(Part, Unknown) + ")"
                               : spell(Part, Unknown);
  };
  switch (Count->What) {
  case Node::Integer:
    return std::to_string(Count->Number);
  case Node::Cores:
    return "hardware_concurrency()";
  case Node::Sum: {
    std::string Text;
    for (auto [Atom, Times] : Linear(Count).Parts)
      Text += (Times < 0      ? " - "
               : Text.empty() ? ""
                              : " + ") +
              (std::abs(Times) == 1 ? ""
                                    : std::to_string(std::abs(Times)) + " * ") +
              Factor(Atom);
    if (Count->Number)
      Text += (Count->Number < 0 ? " - " : " + ") +
              std::to_string(std::abs(Count->Number));
    return StringRef(Text).ltrim().str();
  }
  case Node::Product:
    return join(map_range(Count->Operands, Factor), " * ");
  case Node::Quotient:
    return Factor((*Count)[0]) + " / " + Factor((*Count)[1]);
  case Node::Select: {
    Term Left = (*Count)[1], Right = (*Count)[2];
    const bool IsMin =
        Count == Make.min(Left, Right) || Count == Make.min(Right, Left);
    if (IsMin || Count == Make.max(Left, Right) ||
        Count == Make.max(Right, Left))
      return formatv("{0}({1}, {2})", IsMin ? "min" : "max",
                     spell(Left, Unknown), spell(Right, Unknown));
    return Unknown.str();
  }
  default:
    return Unknown.str();
  }
}

} // namespace pooltidy
