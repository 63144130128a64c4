//===- Workspace.cpp - A program that is being edited ---------------------===//

#include "lsp/Workspace.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace pooltidy {

bool Workspace::holds(const ParsedFile &File,
                      const StringMap<store::Hash> &Edited) {
  // Each is looked at, so that from now on it is watched.
  bool Holds = true;
  for (const auto &Read : File.Reads) {
    const Disk::File &Saved = OnDisk.lookAt(Read->Path);
    const auto Other = Edited.find(Saved.RealPath);
    Holds &= Read->Contents ==
             (Other == Edited.end() ? Saved.Contents : Other->second);
  }
  for (const auto &Probe : File.Probes) {
    const Disk::File &Saved = OnDisk.lookAt(Probe->Path);
    Holds &= (Probe->Contents != 0) ==
             (Saved.Exists || Edited.contains(Saved.RealPath));
  }
  return Holds;
}

void Workspace::watch(ArrayRef<std::string> Paths) {
  for (const std::string &Path : Paths)
    Inputs.try_emplace(Path, OnDisk.lookAt(Path).Contents);
}

void Workspace::adopt(Project Opened) {
  std::multimap<StringRef, size_t> Before;
  for (size_t I = 0; I != Files.size(); ++I)
    Before.emplace(Program->Commands[I].Filename, I);
  std::vector<ParsedFile> KeptFiles(Opened.Commands.size());
  std::vector<Attempt> KeptAttempts(Opened.Commands.size());
  for (const auto [I, Command] : enumerate(Opened.Commands))
    for (const size_t Old :
         make_second_range(make_range(Before.equal_range(Command.Filename))))
      if (Program->Commands[Old] == Command) {
        KeptFiles[I] = std::move(Files[Old]);
        KeptAttempts[I] = Attempts[Old];
      }
  Files = std::move(KeptFiles);
  Attempts = std::move(KeptAttempts);
  Program = std::move(Opened);
}

Error Workspace::load(ArrayRef<std::string> Starts) {
  OnDisk.beginRound();
  // They are looked at before they are read, so that no change falls between.
  bool Changed = false;
  for (auto &[Path, Contents] : Inputs) {
    const store::Hash Now = OnDisk.lookAt(Path).Contents;
    Changed |= std::exchange(Contents, Now) != Now;
  }
  if (IsOpen && !Changed)
    return Error::success();

  IsOpen = false;
  for (size_t I = 0; Request.Build.empty(); ++I)
    if (Error Failed = findDatabase(Starts[I]).moveInto(Request.Build)) {
      if (I + 1 == Starts.size())
        return Failed;
      consumeError(std::move(Failed));
    }
  Expected<Project> Opened = Project::open(Request);
  if (!Opened)
    return Opened.takeError();
  adopt(std::move(*Opened));
  watch(Program->Inputs);
  watch(Program->Config.sought());
  IsOpen = true;
  return Error::success();
}

void Workspace::parse(ParseOptions Options) {
  StringMap<store::Hash> Edited;
  for (auto &Open : make_early_inc_range(Options.Unsaved)) {
    const store::Hash Held = store::hash(Open.second.value_or(""));
    // An open file that has not been edited can use what is cached for it.
    if (OnDisk.lookAt(Open.first()).Contents == Held)
      Options.Unsaved.erase(Open.first());
    else
      Edited[Open.first()] = Held;
  }
  Options.BuildDirectory = Program->buildDirectory();
  Program->Parsing.Unsaved = Options.Unsaved;

  std::vector<size_t> Stale;
  CompileCommands Commands;
  for (const auto [I, File, Last] : enumerate(Files, Attempts))
    if (!Last.IsTried || !holds(File, Edited)) {
      Stale.push_back(I);
      Commands.push_back(Program->Commands[I]);
    }
  std::vector<ParsedFile> Results =
      Stale.empty() ? std::vector<ParsedFile>() : parseFiles(Commands, Options);
  const bool WasCancelled = Options.Cancelled && *Options.Cancelled;
  for (auto [I, Result] : zip_equal(Stale, Results)) {
    const bool Parsed = Result.Facts.has_value();
    if (!Parsed && WasCancelled)
      continue;
    if (!Parsed) {
      // It may have stopped short of some headers, or never have begun.
      StringSet<> Seen;
      erase_if(Result.Reads, [&](const auto &Read) {
        return !Read->Contents || !Seen.insert(Read->Path).second;
      });
      std::vector<std::string> Paths = filesReadBy(Files[I]);
      Paths.push_back(Program->Commands[I].Filename);
      for (const std::string &Path : Paths)
        if (const Disk::File &Saved = OnDisk.lookAt(Path);
            Seen.insert(Path).second)
          Result.Reads.push_back(std::make_shared<store::FileHash>(
              store::FileHash{Path, Edited.contains(Saved.RealPath)
                                        ? Edited[Saved.RealPath]
                                        : Saved.Contents}));
      Result.Facts = std::move(Files[I].Facts);
      Result.Digest = Files[I].Digest;
    }
    Files[I] = std::move(Result);
    Attempts[I] = {/*IsTried=*/true, Parsed,
                   Files[I].WasParsedTwice && Parsed ? 0
                                                     : Attempts[I].Prepared};
    HasRaced |= !holds(Files[I], Edited) && Parsed;
  }

  for (auto [File, Last] : zip_equal(Files, Attempts))
    if (!Last.Parsed && none_of(File.Reads, [&](const auto &Read) {
          return Edited.contains(OnDisk.lookAt(Read->Path).RealPath);
        }))
      File.Facts.reset();
}

bool Workspace::prepare(ParseOptions Options) {
  const Overlay Open = std::exchange(Options.Unsaved, Program->Parsing.Unsaved);
  Options.BuildDirectory = Program->buildDirectory();
  const auto IsIn = [&](const Overlay &Documents, StringRef Path) {
    return Documents.contains(OnDisk.lookAt(Path).RealPath);
  };
  std::vector<size_t> Due, Readers;
  for (const auto [I, Command, File] : enumerate(Program->Commands, Files))
    if (IsIn(Open, Command.Filename))
      Due.push_back(I);
    else if (any_of(File.Reads, [&](const auto &Read) {
               return IsIn(Options.Unsaved, Read->Path);
             }))
      Readers.push_back(I);
  // More than that get a shared header as they are parsed.
  if (Readers.size() < MinSharers)
    append_range(Due, Readers);

  for (const size_t I : Due) {
    size_t Headers = 1;
    for (const auto &Read : Files[I].Reads)
      if (Read->Path != Program->Commands[I].Filename)
        Headers = hash_combine(
            Headers, Read->Path,
            IsIn(Options.Unsaved, Read->Path) ? 0 : Read->Contents);
    if (Attempts[I].Parsed &&
        std::exchange(Attempts[I].Prepared, Headers) != Headers) {
      preparePreamble(Program->Commands[I], Options);
      return true;
    }
  }
  return false;
}

Expected<std::vector<Finding>> Workspace::findings() {
  Expected<Report> Result = Program->analyse(Files);
  watch(Program->Config.sought());
  if (!Result)
    return Result.takeError();
  Result->Sites.clear();
  std::vector<Finding> Shown = Program->findings(*Result, Files);
  fold(Shown);
  return Shown;
}

Workspace::Coverage Workspace::coverage(StringRef RealPath) const {
  const auto Spellings = OnDisk.spellings(RealPath);
  Coverage Best = Coverage::NotInProgram;
  for (const auto [File, Last] : zip_equal(Files, Attempts)) {
    if (none_of(File.Reads, [&](const auto &Read) {
          return is_contained(Spellings, Read->Path);
        }))
      continue;
    if (Last.Parsed)
      return Coverage::Current;
    Best = std::min(Best,
                    File.Facts ? Coverage::Outdated : Coverage::DoesNotParse);
  }
  return Best;
}

std::vector<std::string> Workspace::failures() const {
  std::vector<std::string> Result;
  for (const auto [Command, File] : zip_equal(Program->Commands, Files))
    if (!File.Facts && !isExcluded(Command.Filename))
      Result.push_back(Command.Filename);
  for (const auto &[Path, Problem] : Program->Omitted)
    if (!Problem.empty() && !isExcluded(Path))
      Result.push_back(Path);
  return Result;
}

} // namespace pooltidy
