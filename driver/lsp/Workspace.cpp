//===- Workspace.cpp - A program that is being edited ---------------------===//

#include "lsp/Workspace.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace pooltidy {

const Workspace::DiskFile &Workspace::lookAt(StringRef Path) {
  DiskFile &Known = Disk[Path];
  sys::fs::file_status Status;
  const bool Exists = !sys::fs::status(Path, Status);
  if (Exists && Status.getLastModificationTime() == Known.Modified &&
      Status.getSize() == Known.Size)
    return Known;
  const auto Buffer = MemoryBuffer::getFile(Path);
  return Known = {realPath(Path), Status.getLastModificationTime(),
                  Status.getSize(),
                  Buffer ? xxh3_64bits((*Buffer)->getBuffer()) : 0};
}

uint64_t Workspace::hashInputs(const ParsedFile &File,
                               const ParseOptions &Options) {
  hash_code Result(0);
  for (const auto &Read : File.Reads) {
    const auto [Entry, IsNew] = Hashes.try_emplace(Read->Path);
    if (IsNew) {
      const DiskFile &Saved = lookAt(Read->Path);
      const auto Edited = Options.Unsaved.find(Saved.RealPath);
      Entry->second = Edited == Options.Unsaved.end()
                          ? Saved.Hash
                          : xxh3_64bits(Edited->second.value_or(""));
    }
    Result = hash_combine(Result, Entry->second);
  }
  return Result;
}

void Workspace::adopt(Project Opened) {
  StringMap<size_t> Before;
  for (size_t I = 0; I != Files.size(); ++I)
    Before[Program->Commands[I].Filename] = I;
  std::vector<ParsedFile> KeptFiles(Opened.Commands.size());
  std::vector<Attempt> KeptAttempts(Opened.Commands.size());
  for (const auto [I, Command] : enumerate(Opened.Commands))
    if (const auto Old = Before.find(Command.Filename);
        Old != Before.end() && Program->Commands[Old->second] == Command) {
      KeptFiles[I] = std::move(Files[Old->second]);
      KeptAttempts[I] = Attempts[Old->second];
    }
  Files = std::move(KeptFiles);
  Attempts = std::move(KeptAttempts);
  Program = std::move(Opened);
  DatabaseHash = lookAt(Program->Database).Hash;
}

Error Workspace::load(ArrayRef<std::string> Starts) {
  if (Program && lookAt(Program->Database).Hash == DatabaseHash)
    return Program->readSettings(Request);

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
  return Error::success();
}

void Workspace::parse(ParseOptions Options, bool RetryMissing) {
  // An open file that has not been edited can use what is cached for it.
  for (auto &Open : make_early_inc_range(Options.Unsaved))
    if (lookAt(Open.first()).Hash == xxh3_64bits(Open.second.value_or("")))
      Options.Unsaved.erase(Open.first());
  Options.BuildDirectory = Program->buildDirectory();
  Program->Parsing.Unsaved = Options.Unsaved;
  Hashes.clear();

  std::vector<size_t> Stale;
  CompileCommands Commands;
  for (const auto [I, File, Last] : enumerate(Files, Attempts))
    if (Last.InputHash != hashInputs(File, Options) ||
        (RetryMissing && lacksHeader(File))) {
      Stale.push_back(I);
      Commands.push_back(Program->Commands[I]);
    }
  if (Stale.empty())
    return;

  std::vector<ParsedFile> Results = parseFiles(Commands, Options);
  const bool WasCancelled = Options.Cancelled && *Options.Cancelled;
  for (auto [I, Result] : zip_equal(Stale, Results)) {
    const bool Parsed = Result.Facts.has_value();
    if (!Parsed && WasCancelled)
      continue;
    if (!Parsed) {
      // It may have stopped short of some headers, or never have begun.
      Result.Reads.push_back(std::make_shared<store::FileHash>(
          store::FileHash{Program->Commands[I].Filename}));
      append_range(Result.Reads, Files[I].Reads);
      StringSet<> Seen;
      erase_if(Result.Reads, [&](const auto &Read) {
        return !Seen.insert(Read->Path).second;
      });
      Result.Facts = std::move(Files[I].Facts);
      Result.Digest = Files[I].Digest;
    }
    Files[I] = std::move(Result);
    Attempts[I] = {hashInputs(Files[I], Options), Parsed};
  }
}

Expected<std::vector<Finding>> Workspace::findings() {
  Expected<Report> Result = Program->analyse(Files);
  if (!Result)
    return Result.takeError();
  Result->Sites.clear();
  std::vector<Finding> Shown = Program->findings(*Result, Files);
  fold(Shown);
  return Shown;
}

Workspace::Coverage Workspace::coverage(StringRef RealPath) const {
  StringSet<> Spellings;
  for (const auto &Known : Disk)
    if (Known.second.RealPath == RealPath)
      Spellings.insert(Known.first());

  Coverage Best = Coverage::NotInProgram;
  for (const auto [File, Last] : zip_equal(Files, Attempts)) {
    if (none_of(File.Reads, [&](const auto &Read) {
          return Spellings.contains(Read->Path);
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
  return Result;
}

} // namespace pooltidy
