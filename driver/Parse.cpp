//===- Parse.cpp - From compile commands to facts, in parallel ------------===//
//
// Four rounds: read the cache; scan the files that are left; build a shared
// header for each set of flags; parse. This process never runs Clang itself.
//
//===----------------------------------------------------------------------===//

#include "Parse.h"
#include "models/Model.h"
#include "parse/Cache.h"
#include "parse/SharedHeader.h"
#include "parse/Workers.h"
#include "settings/Paths.h"
#include "store/Archive.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace pooltidy {

std::string ParseOptions::cacheFolder() const {
  if (NoCache || (CacheDirectory.empty() && BuildDirectory.empty()))
    return "";
  return CacheDirectory.empty()
             ? (BuildDirectory + "/" + store::CacheFolderName).str()
             : CacheDirectory;
}

std::string ParseOptions::checkoutOf(StringRef File) const {
  StringRef Folder = BuildDirectory;
  while (!Folder.empty() && !isWithin(File, Folder))
    Folder = sys::path::parent_path(Folder);
  return Folder == "/" ? "" : Folder.str();
}

namespace parse {
namespace {

/// Fewer files than this do not repay the building of a shared header.
constexpr size_t MinSharers = 4;
/// A sample of this many is enough to choose its contents.
constexpr size_t MaxPlanned = 512;

struct Scan {
  Trace Read;
  std::vector<Dependency> Dependencies;
};

/// What a worker says of one file.
struct Answer {
  StringRef Stored; ///< An Entry.
  bool IsShared = false;
  bool ReadsUnsaved = false;
  std::string Doubt;
};

/// The files still to be parsed that have the same flags.
struct Group {
  Hash Key = 0;
  std::vector<size_t> Members;
  std::vector<size_t> Sample; ///< Empty unless a header is to be built.
  store::Blob Stored;
  std::optional<SharedHeader> Header;
};

class Scheduler {
public:
  Scheduler(ArrayRef<CompileCommand> Commands, const ParseOptions &Options)
      : Commands(Commands), Options(Options), Files(Options.Unsaved),
        Store(Options), Results(Commands.size()), Scans(Commands.size()),
        Headers(Commands.size()) {}

  std::vector<ParsedFile> run() && {
    std::vector<size_t> Missing = readCache();
    if (!Options.Plain) {
      formGroups(Missing);
      buildHeaders();
    }
    // A file that kills its worker gets another try, without the shared header.
    while (!Missing.empty())
      Missing = parseAll(Missing);
    if (Error Failed = Store.finish()) {
      const std::string Message = toString(std::move(Failed));
      if (Options.CacheFailed)
        Options.CacheFailed(Message);
    }
    return std::move(Results);
  }

private:
  void finished(size_t I, ParsedFile File) {
    Results[I] = std::move(File);
    if (Options.Progress)
      Options.Progress(++Done, Commands.size());
  }

  Hash revisionKey(const CompileCommand &Command) const {
    return store::hash(store::encode(Store.key(Command)));
  }

  std::vector<size_t> readCache() {
    std::vector<size_t> Missing;
    for (const auto [I, Command] : enumerate(Commands)) {
      const auto Restore = [&](Hash Key) {
        const std::optional<store::Blob> Stored = Store.read(Key);
        return Stored ? Store.restore(*Stored, Command, &Files) : std::nullopt;
      };
      std::optional<ParsedFile> File = Restore(Store.key(Command));
      if (!File && Options.IsRevision)
        File = Restore(revisionKey(Command));
      if (!File) {
        Missing.push_back(I);
        continue;
      }
      File->Came = ParsedFile::Cached;
      finished(I, std::move(*File));
    }
    return Missing;
  }

  Hash groupKey(const CompileCommand &Command) const {
    return store::hash(store::encode(StringRef(POOLTIDY_SHARING_VERSION),
                                     Store.keyOfFlags(Command),
                                     models::sealedScopes().vec()));
  }

  bool adopt(Group &Sharers, store::Blob Stored) {
    Sharers.Stored = std::move(Stored);
    Sharers.Header = store::decode<SharedHeader>(Sharers.Stored.Bytes);
    if (Sharers.Header && !Files.holds(Sharers.Header->Dependencies))
      Sharers.Header.reset();
    for (const size_t I : Sharers.Members)
      Headers[I] = Sharers.Header ? &*Sharers.Header : nullptr;
    return Sharers.Header.has_value();
  }

  void formGroups(ArrayRef<size_t> Missing) {
    MapVector<Hash, std::vector<size_t>> ByFlags;
    for (const size_t I : Missing)
      if (sys::path::extension(Commands[I].Filename) != ".c")
        ByFlags[groupKey(Commands[I])].push_back(I);
    Groups.resize(ByFlags.size());
    for (auto [Sharers, Found] : zip(Groups, ByFlags)) {
      std::tie(Sharers.Key, Sharers.Members) = std::move(Found);
      const size_t Count = Sharers.Members.size();
      const size_t Planned = std::min(Count, MaxPlanned);
      // A header that was chosen for far fewer files leaves out too much.
      if (const std::optional<store::Blob> Stored = Store.read(Sharers.Key);
          Stored && adopt(Sharers, *Stored) &&
          Planned <= 2 * Sharers.Header->PlannedFor)
        continue;
      for (size_t N = 0; Count >= MinSharers && N < Planned; ++N)
        Sharers.Sample.push_back(Sharers.Members[N * Count / Planned]);
    }
  }

  /// An encoded Scan; empty if the file has errors.
  std::string scanFile(size_t I) {
    Frontend Clang(Commands[I], Files);
    std::optional<Trace> Read = scan(Clang);
    return Read ? store::encode(Scan{std::move(*Read), Clang.dependencies()})
                : "";
  }

  void buildHeaders() {
    std::vector<size_t> ToScan, ToBuild;
    for (const auto [G, Sharers] : enumerate(Groups)) {
      append_range(ToScan, Sharers.Sample);
      if (!Sharers.Sample.empty())
        ToBuild.push_back(G);
    }
    runInWorkers(
        ToScan, Options, [&](size_t I) { return scanFile(I); },
        [&](size_t I, Expected<std::string> Bytes) {
          Scans[I] = expectedToOptional(std::move(Bytes)).value_or("");
        });
    runInWorkers(
        ToBuild, Options,
        [&](size_t G) {
          std::vector<Trace> Traces;
          for (const size_t I : Groups[G].Sample)
            if (std::optional<Scan> Found = store::decode<Scan>(*Scans[I]))
              Traces.push_back(std::move(Found->Read));
          return buildSharedHeader(Commands[Groups[G].Sample.front()], Traces,
                                   Files);
        },
        [&](size_t G, Expected<std::string> Bytes) {
          Group &Sharers = Groups[G];
          if (!Bytes)
            return consumeError(Bytes.takeError());
          if (adopt(Sharers, store::Blob::own(std::move(*Bytes))) &&
              !Files.readsUnsaved(Sharers.Header->Dependencies))
            Store.write(Sharers.Key, Sharers.Stored.Bytes);
        });
  }

  /// The plain scan says what the facts depend on: they are what it would give.
  Expected<facts::Unit> tryShared(size_t I,
                                  std::vector<Dependency> &Dependencies) {
    if (!Scans[I])
      Scans[I] = scanFile(I);
    std::optional<Scan> Own = store::decode<Scan>(*Scans[I]);
    if (!Own)
      return createStringError("it has preprocessor errors");
    Frontend Clang(Commands[I], Files);
    Expected<facts::Unit> Facts = parseShared(Clang, Own->Read, *Headers[I]);
    if (Facts && !(Files.holds(Own->Dependencies) &&
                   Files.holds(Headers[I]->Dependencies)))
      return createStringError("it changed during the run");
    Dependencies = std::move(Own->Dependencies);
    return Facts;
  }

  /// An encoded Answer.
  std::string parseFile(size_t I) {
    std::vector<Dependency> Dependencies;
    Answer Said;
    std::optional<facts::Unit> Facts;
    std::string Errors;
    if (Headers[I])
      Said.Doubt = toString(tryShared(I, Dependencies).moveInto(Facts));
    Said.IsShared = Facts.has_value();
    if (!Facts) {
      Frontend Clang(Commands[I], Files);
      Facts = parseAlone(Clang, /*Prune=*/!Options.Plain);
      Errors = std::move(Clang.Errors);
      if (!Facts) {
        Clang.readOnlyWhatIsBuilt();
        Facts = parseAlone(Clang, /*Prune=*/!Options.Plain);
      }
      Dependencies = Clang.dependencies();
    }
    const std::string Stored =
        Store.describe(Commands[I], Dependencies, Facts, Facts ? "" : Errors);
    Said.Stored = Stored;
    Said.ReadsUnsaved = Files.readsUnsaved(Dependencies);
    Scans[I].reset();
    return store::encode(Said);
  }

  Error accept(size_t I, Expected<std::string> Bytes) {
    if (!Bytes)
      return Bytes.takeError();
    const store::Blob Whole = store::Blob::own(std::move(*Bytes));
    const std::optional<Answer> Said = store::decode<Answer>(Whole.Bytes);
    std::optional<ParsedFile> File =
        Said ? Store.restore({Said->Stored, Whole.Owner}, Commands[I],
                             /*Files=*/nullptr)
             : std::nullopt;
    if (!File)
      return createStringError("gave invalid facts");
    if (Options.IsRevision)
      Store.write(revisionKey(Commands[I]), Said->Stored);
    else if (!Said->ReadsUnsaved)
      Store.write(Store.key(Commands[I]), Said->Stored);
    File->Came = Said->IsShared ? ParsedFile::Shared : ParsedFile::Alone;
    File->Doubt = Said->Doubt;
    finished(I, std::move(*File));
    return Error::success();
  }

  /// Gives the files to try again.
  std::vector<size_t> parseAll(ArrayRef<size_t> Missing) {
    std::vector<size_t> Again;
    runInWorkers(
        Missing, Options, [&](size_t I) { return parseFile(I); },
        [&](size_t I, Expected<std::string> Bytes) {
          Scans[I].reset();
          const std::string Failure = toString(accept(I, std::move(Bytes)));
          if (Failure.empty())
            return;
          if (std::exchange(Headers[I], nullptr))
            return Again.push_back(I);
          ParsedFile File;
          File.Errors =
              Commands[I].Filename + ": error: the parser " + Failure + "\n";
          File.Reads = {std::make_shared<store::FileHash>(
              store::FileHash{Commands[I].Filename})};
          finished(I, std::move(File));
        });
    return Again;
  }

  ArrayRef<CompileCommand> Commands;
  const ParseOptions &Options;
  Snapshot Files;
  Cache Store;
  std::vector<Group> Groups;
  size_t Done = 0;
  // One for each command.
  std::vector<ParsedFile> Results;
  std::vector<std::optional<std::string>> Scans;
  std::vector<const SharedHeader *> Headers;
};

} // namespace
} // namespace parse

std::vector<std::string> filesReadBy(ArrayRef<ParsedFile> Files) {
  std::vector<std::string> Paths;
  DenseSet<const store::FileHash *> Shared;
  StringSet<> Seen;
  for (const ParsedFile &File : Files)
    for (const auto &Read : File.Reads)
      if (Shared.insert(Read.get()).second && Seen.insert(Read->Path).second)
        Paths.push_back(Read->Path);
  return Paths;
}

std::vector<ParsedFile> parseFiles(ArrayRef<CompileCommand> Commands,
                                   const ParseOptions &Options) {
  return parse::Scheduler(Commands, Options).run();
}

} // namespace pooltidy
