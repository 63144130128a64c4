//===- Solve.cpp - One report for all the programs of a project -----------===//

#include "programs/Solve.h"
#include "Installation.h"
#include "link/Merge.h"
#include "parse/Cache.h"
#include "programs/Batches.h"
#include "settings/Paths.h"
#include "store/Archive.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <mutex>

using namespace llvm;
using pooltidy::store::Hash;

namespace pooltidy {

template <class... Ts> static Hash hashOf(const Ts &...Values) {
  return store::hash(store::encode(Values...));
}

static Hash hashOptions(const AnalysisOptions &Options) {
  const auto &[Partial, Models, Sizes] = Options;
  return hashOf(Partial, Models, std::vector(Sizes.begin(), Sizes.end()));
}

static Hash hashSettings(ArrayRef<const SettingsFile *> Files) {
  store::Writer All;
  for (const SettingsFile *Each : Files)
    All(Each->Path, Each->IsForAll, Each->Checks,
        hashOptions({false, Each->Models, Each->Sizes}));
  return store::hash(All.Bytes);
}

static bool isDumping(Dumps To) { return To.Calls || To.Tasks || To.Survey; }

namespace {

/// The last report for each question, as this build of pooltidy gave it.
/// Threads may ask at once.
class Answers {
public:
  Answers(const ParseOptions &Parsing, bool IsEnabled)
      : Store(Parsing), IsEnabled(IsEnabled && Store.isEnabled()),
        IsRevision(Parsing.IsRevision) {}

  /// \p Solve gets the last answer for these \p Options, if the facts differ.
  Expected<Report> recall(StringRef Question, Hash Options, Hash Facts,
                          function_ref<Expected<Report>(Precedent *)> Solve) {
    if (!IsEnabled)
      return Solve(nullptr);
    static const Hash Build = store::FileHash::of(executablePath()).Contents;
    const auto KeyOf = [&](Origin Of) { return hashOf(Build, Of, Question); };
    Precedent Last;
    std::optional<store::Blob> Stored;
    for (const Origin Of : {Revision, Previous, Working}) {
      if (!IsRevision && Of != Working)
        continue;
      Stored = Store.read(KeyOf(Of));
      auto Then = Stored ? store::decode<parse::LastAnswer>(Stored->Bytes)
                         : std::nullopt;
      std::optional<Report> Result = Then && Then->Options == Options
                                         ? store::decodeReport(Then->Result)
                                         : std::nullopt;
      if (!Result)
        continue;
      Result->IsReplayed = true;
      if (Then->Facts == Facts)
        return std::move(*Result);
      Last = {std::move(*Result), std::move(Then->Read)};
    }
    Expected<Report> Result = Solve(&Last);
    const std::scoped_lock Guard(Writing);
    if (!Result)
      return Result;
    if (!IsRevision && Stored && !Result->IsReplayed)
      Store.write(KeyOf(Previous), Stored->Bytes);
    Store.write(KeyOf(IsRevision ? Revision : Working),
                store::encode(parse::LastAnswer{
                    Options, Facts, store::encodeReport(*Result), Last.Read}));
    return Result;
  }

private:
  /// A base revision is often what the working tree was before its last change.
  enum Origin : uint8_t { Working, Previous, Revision };

  parse::Cache Store;
  std::mutex Writing;
  bool IsEnabled, IsRevision;
};

/// By halves, since each merge goes through all that it is given.
Report mergeAll(MutableArrayRef<Report> All) {
  if (All.size() <= 1)
    return All.empty() ? Report() : std::move(All.front());
  Report Merged = mergeAll(All.take_front(All.size() / 2));
  mergeReport(Merged, mergeAll(All.drop_front(All.size() / 2)));
  return Merged;
}

class Solver {
public:
  Solver(const Project &Whole, ArrayRef<ParsedFile> Files, Dumps To,
         Answers &Known)
      : Whole(Whole), To(To), Known(Known) {
    // Commands that give the same facts are one unit.
    std::map<std::pair<StringRef, Hash>, UnitId> Ids;
    for (const auto &[Path, Command] : Whole.Objects) {
      const ParsedFile &File = Files[Command];
      if (!File.Facts)
        continue;
      const std::string &Source = Whole.Commands[Command].Filename;
      const auto [Id, IsNew] =
          Ids.try_emplace({Source, File.Digest}, Units.size());
      if (IsNew) {
        Facts.push_back(&*File.Facts);
        Units.push_back({&File, Source, sys::path::parent_path(Path).str()});
      }
      Objects.push_back({Id->second, Source, Path});
    }
  }

  Expected<Report> run() {
    const Symbols Table(Facts);
    const Targets Built(Objects, Whole.Links, Table, Whole.Database.empty());
    std::vector<uint64_t> ByUnit, ByProgram;
    for (const Unit &Each : Units) {
      const auto Above = Whole.Config.above(Each.Source);
      ByUnit.push_back(hash_combine_range(Above.begin(), Above.end()));
    }
    Expected<std::vector<LinkedProgram>> Programs =
        linkPrograms(Built, Table, ByUnit, Whole.Targets);
    if (!Programs)
      return Programs.takeError();

    std::vector<AnalysisOptions> Options(Programs->size());
    for (const auto [Each, Own] : zip(*Programs, Options)) {
      if (Error Failed = optionsOf(Each).moveInto(Own))
        return Failed;
      ByProgram.push_back(hashOf(hashOptions(Own), ByUnit[Each.first()]));
    }
    const std::vector<Batch> Batches =
        formBatches(*Programs, ByProgram, Table, Whole.Targets.empty());
    std::vector<Report> Reports(Batches.size());
    std::vector<std::string> Failures(Batches.size());
    // Dumps are written as the work goes on.
    DefaultThreadPool Threads(
        hardware_concurrency(isDumping(To) ? 1 : Whole.Parsing.Jobs));
    for (const auto [Place, Together] : enumerate(Batches)) {
      const LinkedProgram &First = *Together.Programs.front();
      Threads.async([&, Place, Question = questionOf(First),
                     Own = &Options[&First - Programs->data()]] {
        Failures[Place] = toString(
            solve(Batches[Place], *Own, Question).moveInto(Reports[Place]));
      });
    }
    Threads.wait();

    for (auto [Together, Own, Failure] : zip(Batches, Reports, Failures)) {
      if (!Failure.empty())
        return createStringError(Failure);
      const std::string &Source =
          Units[Together.Programs.front()->first()].Source;
      erase_if(Own.Findings, [&](const Finding &Found) {
        return !Whole.Config.isEnabled(Found.Check,
                                       {Source, Found.Warning.Where.File});
      });
    }
    return mergeAll(Reports);
  }

private:
  struct Unit {
    const ParsedFile *File;
    std::string Source, ObjectDirectory;
    /// The settings beside it or its headers; filled in when first needed.
    std::optional<std::set<std::string>> Settings = {};
  };

  const std::set<std::string> &settingsOf(Unit &Each) {
    if (Each.Settings)
      return *Each.Settings;
    std::set<std::string> &Paths = Each.Settings.emplace();
    if (all_of(drop_end(Whole.Config.all()),
               std::mem_fn(&SettingsFile::IsForAll)))
      return Paths;
    for (const auto &Read : Each.File->Reads) {
      const auto [Above, IsNew] =
          ByFolder.try_emplace(sys::path::parent_path(Read->Path));
      if (IsNew)
        Above->second = Whole.Config.above(Read->Path);
      for (const SettingsFile *File : Above->second)
        Paths.insert(File->Path);
    }
    return Paths;
  }

  Expected<AnalysisOptions> optionsOf(const LinkedProgram &Program) {
    std::set<std::string> Paths;
    for (const UnitId Id : make_first_range(Program.Members))
      copy(settingsOf(Units[Id]), std::inserter(Paths, Paths.end()));
    return Whole.Config.analysis(Units[Program.first()].Source,
                                 std::vector(Paths.begin(), Paths.end()));
  }

  /// Names a batch by its \p First program, alike from one run to the next.
  std::string questionOf(const LinkedProgram &First) {
    const Unit &Named = Units[First.first()];
    const std::string Name =
        store::encode(Named.Source, Named.ObjectDirectory, First.Own.empty());
    return store::encode(Name, Asked[Name]++);
  }

  Expected<Report> solve(const Batch &Together, const AnalysisOptions &Options,
                         StringRef Question) const {
    std::vector<Input> Inputs;
    store::Writer Described;
    for (const UnitId Id : Together.Units) {
      Input &Added = Inputs.emplace_back(
          Input{Together.Used ? Together.Used->strip(Id) : *Facts[Id],
                Units[Id].ObjectDirectory});
      if (const auto Called = Together.CalledElsewhere.find(Id);
          Called != Together.CalledElsewhere.end())
        Added.CalledElsewhere = Called->second;
      Described(Units[Id].File->Digest, Added.ObjectDirectory,
                Added.CalledElsewhere);
      if (Together.Used)
        Described(Added.Facts.Functions, Added.Facts.Globals);
    }
    return Known.recall(
        Question, hashOptions(Options), store::hash(Described.Bytes),
        [&](Precedent *Last) { return analyse(Inputs, Options, To, Last); });
  }

  const Project &Whole;
  Dumps To;
  Answers &Known;
  std::vector<Unit> Units;
  std::vector<const facts::Unit *> Facts; ///< One for each of Units.
  std::vector<Placement> Objects;
  StringMap<SmallVector<const SettingsFile *>> ByFolder;
  StringMap<unsigned> Asked;
};

} // namespace

Expected<Report> solvePrograms(const Project &Whole, ArrayRef<ParsedFile> Files,
                               Dumps To) {
  store::Writer Facts;
  Facts(Whole.Objects, Whole.Links, Whole.Targets);
  for (const ParsedFile &File : Files)
    Facts(File.Facts ? File.Digest : 0);
  Answers Known(Whole.Parsing, !isDumping(To));
  return Known.recall(
      "", hashSettings(Whole.Config.all()), store::hash(Facts.Bytes),
      [&](Precedent *) { return Solver(Whole, Files, To, Known).run(); });
}

} // namespace pooltidy
