//===- Footprint.cpp - All that the solver read of a program --------------===//
//
// One walk from the roots describes the program, and the description is hashed.
// It names a function, a type or a variable by when the walk first met it, and
// a position by its rank, since the rules only ever compare positions. Facts
// are taken apart by structured bindings, so a new field cannot be overlooked.
//
//===----------------------------------------------------------------------===//

#include "solve/Footprint.h"
#include "llvm/ADT/PointerUnion.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using pooltidy::facts::Index;
using pooltidy::facts::Operand;

namespace pooltidy {
namespace {

class Walk {
public:
  /// \p IsEntered is asked once of each function with a body, in a fixed order.
  Walk(const Universe &All, function_ref<bool(const Function &)> IsEntered)
      : All(All), IsEntered(IsEntered) {
    describe(All.Map);
    for (Module *Home : All.Whole.modules())
      for (const facts::Annotation &Given : Home->Facts.Annotations)
        describe(*Home, Given);
    for (; !Pending.empty(); Pending.pop_front()) {
      if (auto *Code = dyn_cast<Function *>(Pending.front()))
        describe(*Code);
      else if (auto *Class = dyn_cast<Type *>(Pending.front()))
        describe(*Class);
      else
        describe(*cast<Global *>(Pending.front()));
    }
    rankPlaces();
  }

  uint64_t digest() const {
    return xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Words.data()),
                                Words.size() * sizeof Words[0]));
  }

  /// Past the last place for nowhere.
  uint32_t rankOf(const Position &Where) const {
    if (Where.File.empty())
      return Places.size();
    return rankOf(
        Place{uint32_t(lower_bound(Files, Where.File) - Files.begin()),
              Where.Line, Where.Column});
  }

  Position positionOf(uint32_t Rank) const {
    if (Rank >= Places.size())
      return {};
    const auto [File, Line, Column] = Places[Rank];
    return {Files[File].str(), Line, Column};
  }

private:
  /// A location whose file counts in Files.
  using Place = std::array<uint32_t, 3>;

  uint32_t rankOf(const Place &Where) const {
    return lower_bound(Places, Where) - Places.begin();
  }

  void rankPlaces() {
    const std::vector<StringRef> AsMet = Files;
    sort(Files);
    std::vector<uint32_t> FileRanks;
    for (const StringRef File : AsMet)
      FileRanks.push_back(lower_bound(Files, File) - Files.begin());
    for (Place &Each : Places)
      Each[0] = FileRanks[Each[0]];
    const std::vector<Place> Met = Places;
    sort(Places);
    Places.erase(unique(Places), Places.end());
    for (const Place &Each : Met)
      add(rankOf(Each));
  }

  void addPlace(const Module &Home, facts::Location Loc) {
    add(Loc.File != 0);
    if (!Loc.File)
      return;
    const StringRef File = Home.Facts.string(Loc.File);
    // Most instructions lie where the one before does.
    if (File.data() != LastFile) {
      LastFile = File.data();
      LastNumber = FileNumbers.try_emplace(File, Files.size()).first->second;
      if (LastNumber == Files.size())
        Files.push_back(File);
    }
    const Place Here{LastNumber, Loc.Line, Loc.Column};
    const bool IsNew = Places.empty() || Places.back() != Here;
    add(IsNew);
    if (IsNew)
      Places.push_back(Here);
  }

  /// Adds the number of \p Thing, and tells whether that is new.
  bool addIdentity(const void *Thing) {
    const auto [Found, IsNew] = Numbers.try_emplace(Thing, Numbers.size());
    add(Found->second);
    return IsNew;
  }

  template <class T> void addOne(const T &Value) {
    if constexpr (std::is_pointer_v<T>) {
      if (addIdentity(Value))
        Pending.push_back(Value);
    } else if constexpr (std::is_same_v<T, StringRef>) {
      const uint64_t Hash = xxh3_64bits(Value);
      add(uint32_t(Hash), uint32_t(Hash >> 32));
    } else if constexpr (std::is_same_v<T, Field>) {
      const auto &[Id, Holds, Default] = Value;
      const auto &[Owner, Name] = *Id;
      if (addIdentity(Id))
        add(Owner, Name);
      add(Holds, Default);
    } else if constexpr (std::is_same_v<T, Base>) {
      const auto &[What, Register, Member] = Value;
      add(What, Register);
      if (Member)
        add(Member->Owner, Member->Name);
    } else if constexpr (std::is_same_v<T, Effects::Use>) {
      const auto &[By, Of] = Value;
      add(rankOf(By), Of);
    } else if constexpr (std::is_same_v<T, Parameter>) {
      const auto &[Of, How] = Value;
      add(Of, How);
    } else {
      Words.push_back(uint32_t(Value));
    }
  }

  template <class... Ts> void add(const Ts &...Values) {
    (addOne(Values), ...);
  }

  void addEach(const auto &Values) {
    add(std::size(Values));
    for (const auto &Each : Values)
      add(Each);
  }

  void addList(Module &Home, facts::Range Run, auto Resolve) {
    add(Run.Size);
    for (const Index Entry : Run.of(Home.Facts.Lists))
      add((Home.*Resolve)(Entry));
  }

  void addOperands(Module &Home, facts::Range Run) {
    add(Run.Size);
    for (const auto [What, Value] : Run.of(Home.Facts.Operands)) {
      add(What);
      if (What == Operand::String)
        add(Home.Facts.string(Value));
      else if (What == Operand::Global)
        add(Home.global(Value));
      else if (What == Operand::Function)
        add(Home.function(Value));
      else
        add(Value);
    }
  }

  void describe(Module &Home, const facts::Instruction &Step) {
    const auto &[Code, Flags, Reserved, Result, Subject, Size, Operands, Loc] =
        Step;
    add(Code, Flags, Result, Size);
    addOperands(Home, Operands);
    addPlace(Home, Loc);
    switch (subjectKind(Code)) {
    case facts::SubjectKind::Type:
      return add(Home.type(Subject));
    case facts::SubjectKind::Field:
      return add(Home.field(Subject));
    case facts::SubjectKind::Callee:
      return add(Home.function(Subject));
    case facts::SubjectKind::Number:
    case facts::SubjectKind::Operation:
      return add(Subject);
    }
  }

  void describe(Module &Home, const facts::Local &Variable) {
    const auto &[Name, Of, Loc] = Variable;
    if (All.Annotations.contains(&Variable))
      addIdentity(&Variable);
    add(Home.Facts.string(Name), Home.type(Of));
    addPlace(Home, Loc);
  }

  void describe(Module &Home, const facts::Annotation &Given) {
    const auto &[Name, On, Subject, Arguments, Loc] = Given;
    add(Home.Facts.string(Name), On);
    addOperands(Home, Arguments);
    addPlace(Home, Loc);
    if (On == facts::Annotation::OnField)
      add(Home.field(Subject));
    else if (On == facts::Annotation::OnGlobal)
      add(Home.global(Subject));
    else if (On == facts::Annotation::OnLocal)
      describe(Home, Home.Facts.Locals[Subject]);
    else if (On == facts::Annotation::OnFunction)
      add(Home.function(Subject));
  }

  /// Numbers the vertices as they are met, so that one which has no links and
  /// no effects can come and go.
  uint32_t rankOf(CallGraph::Vertex Each) {
    return Ranks.try_emplace(Each, Ranks.size()).first->second;
  }

  void addVertices(ArrayRef<CallGraph::Vertex> Functions) {
    add(Functions.size());
    for (const CallGraph::Vertex Each : Functions)
      add(rankOf(Each));
  }

  /// What a query makes of the survey depends on the whole call graph, and on
  /// who writes what.
  void describe(const Survey &Map) {
    const CallGraph &Calls = Map.Calls;
    for (CallGraph::Vertex Each = 1; Each < Calls.size(); ++Each) {
      if (Calls.callees(Each).empty() && Calls.callers(Each).empty())
        continue;
      Function *Code = Calls.functionAt(Each);
      add(rankOf(Each), Calls.callees(Each).size());
      if (Code)
        add(Code->Home->Facts.string(Code->Declared->Key),
            Code->Declared->Flags, bit_width(Calls.costOf(*Code)));
      for (const auto [Callee, How] : Calls.callees(Each))
        add(rankOf(Callee), How);
      for (Index Register = 0;
           Code && Register < facts::Function::FirstArgument +
                                  Code->Declared->Parameters.Size;
           ++Register)
        addEach(Map.Writes.givenTo(Each, Register));
    }
    Map.Writes.forEachRegion([&](Region Place) {
      add(StringRef(nameOf(Place)));
      addEach(Map.Writes.writesTo(Place));
      addVertices(Map.Writes.initialisersOf(Place));
      if (const auto *Variable = dyn_cast<const Global *>(Place))
        addVertices(Map.Writes.usersOf(*Variable));
    });
    Leads ToSites(Calls, CallGraph::Makes);
    ToSites.add(All.Declared);
    for (const auto &[Members, Started, Awaited, Waiters] : Map.Groups) {
      addVertices(Members.Shared);
      addVertices(Waiters);
      addEach(Started);
      for (const auto &[Tested, Of] : Awaited)
        add(StringRef(nameOf(Tested)), Of);
      ToSites.add(Members);
    }
    // Any of these may be entered, or hold a site.
    for (const CallGraph::Set Leading = ToSites.all();
         const CallGraph::Vertex Each : Leading.set_bits())
      add(Calls.functionAt(Each));
    addVertices(Map.ThreadStateUsers);
    addVertices(Map.SignalUsers);
    for (const Global *Each : Map.TaskState)
      add(Each->Name);
    addEach(Map.Mains);
    addEach(Map.Statics);
    addEach(Map.Callbacks);
    addEach(Map.SetUps);
    for (Function *Entry : Map.Entries)
      if (Ranks.contains(Calls[*Entry]))
        add(Entry);
    for (Function *Each : All.Whole.definitions())
      if (Each->is(facts::Callee::Abridged))
        add(Each);
  }

  void describe(Function &Code) {
    Module &Home = *Code.Home;
    const auto &[Key, Name, Flags, Class, Result, Parameters, Forwarded] =
        *Code.Declared;
    add(Code.Name, Flags, Code.owner(), Code.result(), Home.function(Forwarded),
        Code.IsAmbiguous, Code.Body != nullptr);
    addEach(Code.parameters());
    add(bit_width(All.Map.Calls.costOf(Code)), rankOf(All.Map.Calls[Code]),
        All.Map.wrapsPrimitive(Code), All.Map.mayThrow(Code));
    if (!Code.Body)
      return;
    const auto &[Callee, Registers, Locals, Instructions, Loc] = *Code.Body;
    addPlace(Home, Loc);
    if (!IsEntered(Code))
      return;
    add(Registers, Locals.Size, Code.isGeneric());
    for (const facts::Local &Each : Locals.of(Home.Facts.Locals))
      describe(Home, Each);
    for (const facts::Instruction &Step : Code.instructions())
      describe(Home, Step);
  }

  void describe(Type &Class) {
    Module &Home = *Class.Home;
    const auto &[Key, Name, Kind, Flags, Element, Count, Arguments, Bases,
                 Fields, Destructor, CopyConstructor, MoveConstructor,
                 CopyAssignment, MoveAssignment, CallOperators, Overrides] =
        *Class.Facts;
    add(All.Map.Exceptions.contains(&Class), Class.Name, Kind, Flags,
        Home.type(Element), Count, All.Map.Hierarchy.constructorOf(Class),
        All.Map.Hierarchy.defaultConstructorOf(Class));
    addList(Home, Arguments, &Module::type);
    addList(Home, Bases, &Module::type);
    addList(Home, Fields, &Module::field);
    addList(Home, CallOperators, &Module::function);
    addList(Home, Overrides, &Module::function);
    for (const Index Member : {Destructor, CopyConstructor, MoveConstructor,
                               CopyAssignment, MoveAssignment})
      add(Home.function(Member));
  }

  void describe(Global &Variable) {
    const auto &[Key, Name, Of, Flags, Initialiser, Loc] = *Variable.Facts;
    add(Variable.Name, Variable.Home->type(Of), Flags,
        Variable.Home->function(Initialiser));
    addPlace(*Variable.Home, Loc);
  }

  const Universe &All;
  function_ref<bool(const Function &)> IsEntered;
  std::vector<uint32_t> Words;
  DenseMap<const void *, uint32_t> Numbers{{nullptr, 0}};
  DenseMap<CallGraph::Vertex, uint32_t> Ranks;
  std::deque<PointerUnion<Function *, Type *, Global *>> Pending;
  std::vector<Place> Places;
  std::vector<StringRef> Files;
  DenseMap<StringRef, uint32_t> FileNumbers;
  const char *LastFile = nullptr;
  uint32_t LastNumber = 0;
};

std::vector<Position *> positionsIn(Report &Result) {
  std::vector<Position *> All;
  for (auto &[Warning, Check, Notes, Pool, Causes, Follows, MovedFrom,
              HoldsForAnyPool] : Result.Findings) {
    All.insert(All.end(), {&Warning.Where, &Pool.Where, &Follows});
    append_range(All, make_pointer_range(Causes));
    for (Remark &Note : Notes)
      All.push_back(&Note.Where);
  }
  for (Pool &Each : Result.Pools) {
    All.insert(All.end(), {&Each.Made, &Each.SizeOrigin.Where});
    append_range(All, make_pointer_range(Each.Tasks));
  }
  for (Site &Each : Result.Sites) {
    All.push_back(&Each.Where);
    for (Remark &Step : Each.Steps)
      All.push_back(&Step.Where);
  }
  return All;
}

} // namespace

Footprint footprintOf(Report Result, const Universe &All,
                      function_ref<bool(const Function &)> WasRead) {
  Footprint Read;
  const Walk Described(All, [&](const Function &Code) {
    Read.Entered.push_back(WasRead(Code));
    return Read.Entered.back() != 0;
  });
  Read.Digest = Described.digest();
  for (const Position *Where : positionsIn(Result)) {
    Read.Ranks.push_back(Described.rankOf(*Where));
    assert(Described.positionOf(Read.Ranks.back()) == *Where);
  }
  return Read;
}

std::optional<Report> replay(const Precedent &Last, const Universe &All) {
  if (!Last.Read.Digest)
    return std::nullopt;
  StringRef Answers = Last.Read.Entered;
  const Walk Described(All, [&](const Function &) {
    const bool WasEntered = Answers.starts_with('\1');
    Answers = Answers.substr(1);
    return WasEntered;
  });
  if (Described.digest() != Last.Read.Digest)
    return std::nullopt;
  Report Result = Last.Result;
  for (const auto [Where, Rank] : zip(positionsIn(Result), Last.Read.Ranks))
    *Where = Described.positionOf(Rank);
  return Result;
}

} // namespace pooltidy
