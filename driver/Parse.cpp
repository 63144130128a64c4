//===- Parse.cpp - From compile commands to facts, in parallel ------------===//
//
// Reads the cache, builds shared headers for the files that are left, and
// parses them. Those that are refused wait for the next round's headers. This
// process never runs Clang itself.
//
//===----------------------------------------------------------------------===//

#include "Parse.h"
#include "Flags.h"
#include "parse/Sharing.h"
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

/// What a worker says of one file.
struct Answer {
  StringRef Stored; ///< An Entry; empty if the file waits for another header.
  bool IsShared = false;
  bool ReadsUnsaved = false;
  Attempt Made;
};

class Scheduler {
public:
  Scheduler(ArrayRef<CompileCommand> Commands, const ParseOptions &Options)
      : Commands(Commands), Options(Options), Files(Options.Unsaved),
        Store(Options), Results(Commands.size()) {}

  std::vector<ParsedFile> run() && {
    std::vector<size_t> Missing = readCache();
    if (Options.Plain) {
      parseAll(Missing, /*MayWait=*/false);
    } else {
      share(Strict.emplace(Commands, Missing, Options, Files, Store), Missing);
      // Those with a broken header share others, which are read as built.
      sort(Broken);
      for (const size_t I : Broken) {
        LenientCommands.resize(Commands.size());
        LenientCommands[I] = asBuilt(Commands[I]);
      }
      share(Lenient.emplace(LenientCommands, Broken, Options, Files, Store),
            Broken);
    }
    if (Error Failed = Store.finish()) {
      const std::string Message = toString(std::move(Failed));
      if (Options.CacheFailed)
        Options.CacheFailed(Message);
    }
    return std::move(Results);
  }

private:
  void share(Sharing &Headers, std::vector<size_t> Missing) {
    Shared = &Headers;
    for (const Breadth Kind : {Breadth::Wide, Breadth::Wide, Breadth::Narrow}) {
      Headers.build(Missing, Kind);
      Missing = parseAll(Missing, /*MayWait=*/Kind == Breadth::Wide);
    }
    // A file that kills its worker gets another try, without a shared header.
    parseAll(Missing, /*MayWait=*/false);
    // The working tree's files keep the headers that suit them.
    if (!Options.IsRevision)
      Headers.save();
  }

  void finished(size_t I, ParsedFile File) {
    if (Shared)
      Shared->finish(I, File.Facts.has_value());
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

  /// An encoded Answer.
  std::string parseFile(size_t I, bool MayWait) {
    std::vector<Dependency> Dependencies;
    Answer Said;
    std::optional<facts::Unit> Facts;
    std::string Errors;
    if (Shared)
      Facts = Shared->parse(I, Said.Made, Dependencies);
    // Nothing is more lenient than that, so it is the parse that has to tell.
    Said.Made.IsBroken &= !Lenient;
    if (Said.Made.IsBroken || (!Facts && MayWait && Shared->mayWait(I)))
      return store::encode(Said);
    if (Facts && Lenient)
      addDependencies(Dependencies, Strict->dependenciesOf(I));
    Said.IsShared = Facts.has_value();
    if (!Facts) {
      Frontend Clang(Commands[I], Files);
      Facts = parseAlone(Clang, /*Prune=*/!Options.Plain);
      Errors = std::move(Clang.Errors);
      Dependencies = Clang.dependencies();
      if (!Facts) {
        Frontend Again(asBuilt(Commands[I]), Files);
        Facts = parseAlone(Again, /*Prune=*/!Options.Plain);
        addDependencies(Dependencies, Again.dependencies());
      }
    }
    const std::string Stored =
        Store.describe(Commands[I], Dependencies, Facts, Facts ? "" : Errors);
    Said.Stored = Stored;
    Said.ReadsUnsaved = Files.readsUnsaved(Dependencies);
    if (Shared)
      Shared->release(I);
    return store::encode(Said);
  }

  /// Whether this round of sharing is done with the file.
  Expected<bool> accept(size_t I, Expected<std::string> Bytes) {
    if (!Bytes)
      return Bytes.takeError();
    const store::Blob Whole = store::Blob::own(std::move(*Bytes));
    const std::optional<Answer> Said = store::decode<Answer>(Whole.Bytes);
    if (Said && Shared) {
      Shared->record(I, Said->Made);
      if (Results[I].Doubt.empty())
        Results[I].Doubt = Said->Made.Why.Reason;
      Results[I].WasParsedTwice |= Said->Made.WasInVain;
      if (Said->Made.IsBroken)
        Broken.push_back(I);
      if (Said->Stored.empty())
        return Said->Made.IsBroken;
    }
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
    File->Doubt = std::move(Results[I].Doubt);
    File->WasParsedTwice = Results[I].WasParsedTwice;
    finished(I, std::move(*File));
    return true;
  }

  /// Gives the files to try again.
  std::vector<size_t> parseAll(ArrayRef<size_t> Missing, bool MayWait) {
    std::vector<size_t> Again;
    runInWorkers(
        Missing, Options, [&](size_t I) { return parseFile(I, MayWait); },
        [&](size_t I, Expected<std::string> Bytes) {
          Expected<bool> IsFinished = accept(I, std::move(Bytes));
          if (IsFinished && !*IsFinished)
            Again.push_back(I);
          if (IsFinished)
            return;
          const std::string Failure = toString(IsFinished.takeError());
          if (Shared && Shared->giveUp(I))
            return Again.push_back(I);
          ParsedFile File;
          File.Errors =
              Commands[I].Filename + ": error: the parser " + Failure + "\n";
          File.Reads = {std::make_shared<store::FileHash>(
              store::FileHash{Commands[I].Filename})};
          finished(I, std::move(File));
        });
    sort(Again);
    return Again;
  }

  ArrayRef<CompileCommand> Commands;
  const ParseOptions &Options;
  Snapshot Files;
  Cache Store;
  std::optional<Sharing> Strict, Lenient;
  Sharing *Shared = nullptr; ///< The one in use, if any.
  std::vector<size_t> Broken;
  std::vector<CompileCommand>
      LenientCommands; ///< Only those of Broken are set.
  size_t Done = 0;
  std::vector<ParsedFile> Results; ///< One for each command.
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

void preparePreamble(const CompileCommand &Command,
                     const ParseOptions &Options) {
  // It is worth building if it pays within this many edits.
  constexpr unsigned Edits = 10;
  parse::Cache Store(Options);
  if (Options.Plain || !Store.isEnabled())
    return;
  parse::Snapshot Files(Options.Unsaved);
  for (const CompileCommand &Each : {Command, asBuilt(Command)}) {
    parse::Sharing Shared(Each, size_t(0), Options, Files, Store);
    const bool IsSound = Shared.prepare(0, Edits);
    Shared.save();
    if (IsSound)
      break;
  }
  // Parsing has told of that already.
  consumeError(Store.finish());
}

} // namespace pooltidy
