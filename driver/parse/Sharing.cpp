//===- Sharing.cpp - Finding each file a header to share ------------------===//
//
// Building takes three steps, each in workers: scan the files, draft the
// headers of each family, and precompile each draft.
//
//===----------------------------------------------------------------------===//

#include "parse/Sharing.h"
#include "Flags.h"
#include "parse/Drafts.h"
#include "parse/Fit.h"
#include "parse/Scan.h"
#include "parse/Workers.h"
#include "store/Archive.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"
#include <deque>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace pooltidy::parse {

/// Of the files with the same flags, this many are enough to plan for.
constexpr size_t MaxPlanned = 512;

struct Sharing::Scan {
  Trace Read;
  std::vector<Dependency> Dependencies;
};

/// The files of a sample that could be scanned.
struct Sharing::Candidates {
  std::deque<Trace> Traces;
  std::vector<Sharer> All;
};

Sharing::Sharing(ArrayRef<CompileCommand> Commands, ArrayRef<size_t> Missing,
                 const ParseOptions &Options, Snapshot &Files, Cache &Store)
    : Commands(Commands), Options(Options), Files(Files), Store(Store),
      Members(Commands.size()) {
  MapVector<Hash, std::vector<Hash>> ByFamily;
  for (const size_t I : Missing) {
    CompileCommand Common = withoutTargetFlags(Commands[I]);
    Common.Directory = Options.BuildDirectory;
    const Hash Key = store::hash(store::encode(
        StringRef(POOLTIDY_SHARING_VERSION), Store.keyOfFlags(Common),
        sys::path::extension(Common.Filename) == ".c"));
    auto *const Found = ByFamily.insert({Key, {}}).first;
    Members[I].Family = Found - ByFamily.begin();
    Members[I].Command = Found->second.emplace_back(Store.key(Commands[I]));
  }
  for (const auto &[Key, Own] : ByFamily)
    Families.push_back({Shelf(Key, Own, Store, Files), Own.size()});
  for (const size_t I : Missing)
    Members[I].Before = standingOf(I);
}

Standing &Sharing::standingOf(size_t I) {
  return Families[Members[I].Family].Headers.standingOf(Members[I].Command);
}

bool Sharing::hasProspect(size_t I) {
  return any_of(make_second_range(Families[Members[I].Family].Headers.loaded()),
                [&](const Shelf::Slot &Each) {
                  return standingOf(I).allows(Each.Header.Kind);
                });
}

bool Sharing::mayWait(size_t I) const {
  const Family &Own = Families[Members[I].Family];
  return Own.Pending >= MinSharers && !Own.Headers.loaded().empty();
}

const std::string &Sharing::scanOf(size_t I) {
  std::optional<std::string> &Known = Members[I].Scan;
  if (Known)
    return *Known;
  Frontend Clang(Commands[I], Files);
  std::optional<Trace> Read = scan(Clang);
  return Known.emplace(
      Read ? store::encode(Scan{std::move(*Read), Clang.dependencies()}) : "");
}

std::vector<size_t> Sharing::sample(ArrayRef<size_t> Pending) const {
  MapVector<Hash, std::vector<size_t>> ByFlags;
  for (const size_t I : Pending)
    ByFlags[Store.keyOfFlags(Commands[I])].push_back(I);
  std::vector<size_t> Sample;
  for (const ArrayRef<size_t> Alike : make_second_range(ByFlags))
    for (size_t N = 0, Count = std::min(Alike.size(), MaxPlanned); N < Count;
         ++N)
      Sample.push_back(Alike[N * Alike.size() / Count]);
  return Sample;
}

Sharing::Candidates Sharing::gather(ArrayRef<size_t> Sample, Breadth Kind) {
  Candidates Found;
  for (const size_t I : Sample) {
    std::optional<Scan> Own = store::decode<Scan>(scanOf(I));
    if (!Own)
      continue;
    Sharer &Added = Found.All.emplace_back(
        Sharer{I, &Commands[I],
               TraceIndex(Found.Traces.emplace_back(std::move(Own->Read)))});
    if (Kind == Breadth::Wide && Members[I].Culprit)
      Added.Unfit.push_back(Members[I].Culprit);
    Added.MindsMacros = Members[I].MindsMacros;
    // A header that holds what is being edited would last for one keystroke.
    for (const Dependency &Each : Own->Dependencies)
      if (Files.readsUnsaved(Each))
        Added.Unfit.push_back(identify(Each.Path));
    Attempt Made{standingOf(I), {}};
    Added.Spared = choose(I, Added.Read, Made);
    if (Made.IsBroken)
      Found.All.pop_back();
  }
  return Found;
}

void Sharing::build(ArrayRef<size_t> Pending, Breadth Kind, unsigned Times) {
  std::vector<std::vector<size_t>> Samples(Families.size());
  for (Family &Each : Families)
    Each.Pending = 0;
  for (const size_t I : Pending) {
    ++Families[Members[I].Family].Pending;
    if (standingOf(I).allows(Kind))
      Samples[Members[I].Family].push_back(I);
  }
  std::vector<size_t> ToScan, ToPlan;
  for (const auto [Place, Sample] : enumerate(Samples))
    if (Sample.size() * Times >= MinSharers) {
      Sample = sample(Sample);
      copy_if(Sample, std::back_inserter(ToScan),
              [&](size_t I) { return !Members[I].Scan; });
      ToPlan.push_back(Place);
    }

  const auto OrEmpty = [](Expected<std::string> Bytes) {
    return expectedToOptional(std::move(Bytes)).value_or("");
  };
  runInWorkers(
      ToScan, Options, [&](size_t I) { return scanOf(I); },
      [&](size_t I, Expected<std::string> Bytes) {
        Members[I].Scan = OrEmpty(std::move(Bytes));
      });

  std::vector<std::vector<Draft>> Drafts(Families.size());
  runInWorkers(
      ToPlan, Options,
      [&](size_t Place) {
        Candidates Found = gather(Samples[Place], Kind);
        return store::encode(draftHeaders(Found.All, Kind, Times, Files));
      },
      [&](size_t Place, Expected<std::string> Bytes) {
        if (auto Made =
                store::decode<std::vector<Draft>>(OrEmpty(std::move(Bytes))))
          Drafts[Place] = std::move(*Made);
      });

  std::vector<std::pair<size_t, Draft *>> ToBuild;
  for (const auto [Place, Own] : enumerate(Drafts))
    for (Draft &Each : Own)
      ToBuild.emplace_back(Place, &Each);
  std::vector<std::string> Built(ToBuild.size());
  runInWorkers(
      to_vector(seq(ToBuild.size())), Options,
      [&](size_t Job) {
        Draft &Made = *ToBuild[Job].second;
        const Candidates Found =
            gather(to_vector_of<size_t>(Made.Sharers), Kind);
        const auto Sharers = to_vector(make_pointer_range(Found.All));
        Plan Choice(Sharers, Kind);
        Choice.exclude(Made.Excluded);
        return buildSharedHeader(std::move(Choice), std::move(Made.Read), Kind,
                                 Files);
      },
      [&](size_t Job, Expected<std::string> Bytes) {
        Built[Job] = OrEmpty(std::move(Bytes));
      });
  // In this order, which header a file takes does not depend on timing.
  for (auto [Job, Bytes] : zip(ToBuild, Built))
    Families[Job.first].Headers.add(std::move(Bytes));
}

uint64_t Sharing::choose(size_t I, const TraceIndex &Read,
                         Attempt &Made) const {
  const auto &Loaded = Families[Members[I].Family].Headers.loaded();
  for (const auto &[Number, Each] : Loaded)
    if (Each.Header.breaks(Read)) {
      Made.Now.Slot = Number;
      Made.IsBroken = true;
      return 0;
    }
  std::vector<std::pair<uint64_t, uint32_t>> Ranked;
  for (const auto &[Number, Each] : Loaded)
    if (Made.Now.allows(Each.Header.Kind))
      Ranked.emplace_back(weightSpared(Read, TraceIndex(Each.Header.Read)),
                          Number);
  std::ranges::stable_sort(Ranked, std::greater(),
                           &std::pair<uint64_t, uint32_t>::first);
  for (const auto &[Spared, Number] : Ranked) {
    if (!Spared)
      break;
    const Doubt Why = foresee(Read, Loaded.at(Number).Header);
    if (!Why) {
      Made.Now.Slot = Number;
      return Spared;
    }
    if (!Made.Why)
      Made.Why = Why;
  }
  Made.Now.Slot = Standing::NoSlot;
  return 0;
}

std::optional<facts::Unit>
Sharing::parse(size_t I, Attempt &Made, std::vector<Dependency> &Dependencies) {
  const auto &Loaded = Families[Members[I].Family].Headers.loaded();
  Made.Now = standingOf(I);
  if (!hasProspect(I))
    return std::nullopt;
  std::optional<Scan> Own = store::decode<Scan>(scanOf(I));
  if (!Own) {
    Made.Why = {"it has preprocessor errors"};
    return std::nullopt;
  }
  const TraceIndex Plain(Own->Read);
  for (choose(I, Plain, Made);
       Made.Now.Slot != Standing::NoSlot && !Made.IsBroken;
       choose(I, Plain, Made)) {
    const SharedHeader &Header = Loaded.at(Made.Now.Slot).Header;
    Frontend Clang(Commands[I], Files);
    std::optional<facts::Unit> Facts =
        parseShared(Clang, Plain, Header, Made.Why);
    if (Facts && Files.holds(Own->Dependencies) &&
        Files.holds(Header.Dependencies)) {
      // The plain scan says what the facts depend on: they are what it would
      // give.
      Dependencies = std::move(Own->Dependencies);
      return Facts;
    }
    if (Facts)
      Made.Why = {"it changed during the run"};
    Made.Now.Left =
        Header.Kind == Breadth::Wide ? Standing::Narrow : Standing::None;
    Made.WasInVain = true;
  }
  return std::nullopt;
}

std::vector<Dependency> Sharing::dependenciesOf(size_t I) {
  return store::decode<Scan>(scanOf(I)).value_or(Scan()).Dependencies;
}

void Sharing::record(size_t I, const Attempt &Made) {
  standingOf(I) = Made.Now;
  Members[I].Culprit = Made.Why.Culprit;
  Members[I].MindsMacros |= Made.Why.IsOfMacros;
}

bool Sharing::giveUp(size_t I) {
  const bool HadProspect = hasProspect(I);
  standingOf(I) = {Standing::NoSlot, Standing::None};
  return HadProspect;
}

void Sharing::finish(size_t I, bool Parsed) {
  release(I);
  if (!Parsed)
    standingOf(I) = Members[I].Before;
}

bool Sharing::prepare(size_t I, unsigned Times) {
  Attempt Made{standingOf(I), {}};
  build(I, Made.Now.allows(Breadth::Wide) ? Breadth::Wide : Breadth::Narrow,
        Times);
  if (!Members[I].Scan)
    return true;
  if (const std::optional<Scan> Own = store::decode<Scan>(scanOf(I))) {
    choose(I, TraceIndex(Own->Read), Made);
    record(I, Made);
  }
  return !Made.IsBroken;
}

void Sharing::save() {
  for (Family &Each : Families)
    Each.Headers.save();
}

} // namespace pooltidy::parse
