//===- Batches.cpp - Programs that are analysed together ------------------===//

#include "programs/Batches.h"

using namespace llvm;
using namespace pooltidy::facts;

namespace pooltidy {

/// Whether the initialiser of the variable \p Entry only fills in constants.
static bool isConstant(const UnitSymbols &Own, Index Entry) {
  const Unit &Facts = *Own.Facts;
  const facts::Function *Body = Own.Bodies[Facts.Globals[Entry].Initialiser];
  return !Body ||
         all_of(Body->Instructions.of(Facts.Instructions),
                [&](const Instruction &Step) {
                  return subjectKind(Step.Code) != SubjectKind::Callee &&
                         all_of(Step.Operands.of(Facts.Operands),
                                [&](Operand Each) {
                                  return Each.What != Operand::Global ||
                                         Index(Each.Value) == Entry;
                                });
                });
}

/// Whether a program that lacks the unit could notice its initialisers, if only
/// by the time that they take.
static bool actsAtStart(const Symbols &Table, UnitId Unit) {
  constexpr size_t Trifling = 256;
  Reach Start(Table, Unit, {});
  for (Index Entry = 0; Entry != Table[Unit].Globals.size(); ++Entry)
    if (!isConstant(Table[Unit], Entry))
      Start.addVariable(Unit, Entry);
  Start.finish();
  return Start.Escapes || Start.Instructions > Trifling;
}

/// For each unit, whether it could change a program that does not link it.
static std::vector<bool> findIntruders(ArrayRef<LinkedProgram> Programs,
                                       const Symbols &Table) {
  if (Programs.size() == 1)
    return std::vector<bool>(Table.size());
  std::vector<bool> Intrudes = Table.contested();
  std::vector<std::set<UnitId>> Providers(Table.size());
  for (UnitId Unit = 0; Unit != Table.size(); ++Unit) {
    Intrudes[Unit] = Intrudes[Unit] || actsAtStart(Table, Unit);
    for (const Symbol Name : Table[Unit].Needs)
      for (const Definition &Each : Table.definitions(Name))
        Providers[Unit].insert(Each.Unit);
  }
  for (const LinkedProgram &Each : Programs)
    for (const UnitId Unit : make_first_range(Each.Members))
      for (const UnitId Provider : Providers[Unit])
        if (!Each.Members.contains(Provider))
          Intrudes[Provider] = true;
  return Intrudes;
}

/// For each unit, its definitions of the strong names that are defined in
/// several ways.
using Rivals = std::vector<std::vector<std::pair<Symbol, const Definition *>>>;

static Rivals findRivals(const Symbols &Table) {
  Rivals ByUnit(Table.size());
  for (UnitId Unit = 0; Unit != Table.size(); ++Unit)
    for (const Symbol Name : Table[Unit].Strong)
      if (const ArrayRef<Definition> All = Table.definitions(Name);
          All.front().Unit == Unit &&
          any_of(All.drop_front(), [&](const Definition &Other) {
            return Table.differ(All.front(), Other);
          }))
        for (const Definition &Each : All)
          ByUnit[Each.Unit].emplace_back(Name, &Each);
  return ByUnit;
}

static Replaced findReplaced(const LinkedProgram &Program, const Symbols &Table,
                             const Rivals &ByUnit) {
  std::map<Symbol, std::set<std::pair<unsigned, const Definition *>>> ByName;
  for (const auto &[Unit, Rank] : Program.Members)
    for (const auto &[Name, Each] : ByUnit[Unit])
      ByName[Name].emplace(Rank, Each);
  Replaced Passed;
  for (const auto &[Name, Linked] : ByName) {
    const auto &[FirstRank, First] = *Linked.begin();
    for (const auto &[Rank, Each] : Linked)
      if (Rank > FirstRank && Table.differ(*Each, *First))
        Passed.emplace(Each->Unit, Name);
  }
  return Passed;
}

/// Adds all that runs whatever main does, and the executables' own code.
static void addRoots(Batch &Together, const Replaced &Passed,
                     const Symbols &Table) {
  Together.Used = std::make_unique<Reach>(Table, Together.Units, Passed);
  Reach &Used = *Together.Used;
  for (const UnitId Unit : Together.Units) {
    // A linker does not take from an archive a member that is replaced.
    const auto Lost = Passed.lower_bound({Unit, 0});
    if (Lost == Passed.end() || Lost->first != Unit)
      for (Index Entry = 0; Entry != Table[Unit].Globals.size(); ++Entry)
        if (!isConstant(Table[Unit], Entry))
          Used.addVariable(Unit, Entry);
  }
  for (const LinkedProgram *Each : Together.Programs)
    for (const UnitId Unit : make_first_range(Each->Members)) {
      const UnitSymbols &Own = Table[Unit];
      const bool IsOwn = is_contained(Each->Own, Unit);
      if (IsOwn || (Own.HasMain && !Each->Own.empty()))
        for (const facts::Function &Body : Own.Facts->Functions)
          Used.addFunction(Unit, Body.Callee);
    }
  Used.finish();
}

/// An executable whose main is in a library with no source, as a test's often
/// is, would else be taken for a library with all that it links as its API.
static void findCalledElsewhere(MutableArrayRef<Batch> Batches,
                                const Symbols &Table) {
  const auto HasMain = [&](const Batch &Together) {
    return any_of(Together.Units,
                  [&](UnitId Unit) { return Table[Unit].HasMain; });
  };
  const auto WithMain =
      to_vector(make_pointer_range(make_filter_range(Batches, HasMain)));
  for (Batch &Together : Batches) {
    if (HasMain(Together) ||
        any_of(Together.Programs,
               [](const LinkedProgram *Each) { return Each->Own.empty(); }))
      continue;
    for (const UnitId Unit : Together.Units)
      for (const facts::Function &Body : Table[Unit].Facts->Functions)
        if (any_of(WithMain, [&](const Batch *Other) {
              return Other->Used->reaches(Unit, Body.Callee);
            }))
          Together.CalledElsewhere[Unit].push_back(Body.Callee);
  }
}

std::vector<Batch> formBatches(ArrayRef<LinkedProgram> Programs,
                               ArrayRef<uint64_t> Settings,
                               const Symbols &Table, bool AreAll) {
  const std::vector<bool> Intrudes = findIntruders(Programs, Table);
  const Rivals Repeated = findRivals(Table);
  using Likeness = std::tuple<uint64_t, std::set<UnitId>, Replaced>;
  std::map<Likeness, size_t> Places;
  std::vector<Batch> Batches;
  for (const auto [Each, Given] : zip_equal(Programs, Settings)) {
    std::set<UnitId> Intruders;
    for (const UnitId Unit : make_first_range(Each.Members))
      if (Intrudes[Unit])
        Intruders.insert(Unit);
    const auto [Place, IsNew] = Places.try_emplace(
        {Given, Intruders, findReplaced(Each, Table, Repeated)},
        Batches.size());
    Batch &Together = IsNew ? Batches.emplace_back() : Batches[Place->second];
    Together.Programs.push_back(&Each);
    append_range(Together.Units, make_first_range(Each.Members));
  }
  for (const auto &[Alike, Place] : Places) {
    std::vector<UnitId> &Units = Batches[Place].Units;
    sort(Units);
    Units.erase(unique(Units), Units.end());
    const Replaced &Passed = std::get<Replaced>(Alike);
    if (AreAll && Places.size() == 1 && Passed.empty())
      return Batches;
    addRoots(Batches[Place], Passed, Table);
  }

  findCalledElsewhere(Batches, Table);

  // All the entry points are chosen before any is followed.
  std::vector<std::tuple<Batch *, UnitId, Index>> Entries;
  for (Batch &Together : Batches)
    for (const LinkedProgram *Each : Together.Programs)
      for (const UnitId Unit : Each->Hosted)
        for (const facts::Function &Body : Table[Unit].Facts->Functions) {
          const uint32_t Flags = Table[Unit].Facts->Callees[Body.Callee].Flags;
          const bool IsHidden =
              Flags & (Callee::Inline | Callee::Internal | Callee::Synthetic) &&
              !(Flags & Callee::Virtual && Flags & Callee::Internal);
          if (!IsHidden && none_of(Batches, [&](const Batch &Other) {
                return Other.Used->reaches(Unit, Body.Callee);
              }))
            Entries.emplace_back(&Together, Unit, Body.Callee);
        }
  for (const auto &[Together, Unit, Entry] : Entries)
    Together->Used->addEntryPoint(Unit, Entry);

  for (Batch &Together : Batches) {
    Together.Used->finish();
    // An annotation is judged even where no code runs.
    erase_if(Together.Units, [&](UnitId Unit) {
      return !Together.Used->reaches(Unit) &&
             Table[Unit].Facts->Annotations.empty();
    });
  }
  erase_if(Batches,
           [](const Batch &Together) { return Together.Units.empty(); });
  return Batches;
}

} // namespace pooltidy
