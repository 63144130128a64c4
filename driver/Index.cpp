//===- Index.cpp - pooltidy index -----------------------------------------===//
//
// Stores the whole program's report for the plugin, or one shard of its facts.
//
//===----------------------------------------------------------------------===//

#include "store/Index.h"
#include "Commands.h"
#include "Installation.h"
#include "Run.h"
#include "output/Results.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "llvm/ADT/DenseSet.h"
#include <ranges>
#include <set>

using namespace llvm;

namespace pooltidy {

static cl::opt<std::string>
    Shard("shard", cl::value_desc("I/N"),
          cl::desc("Only parse, and only the Ith of N parts, counted from 1"),
          cl::sub(IndexCommand), cl::cat(Category));

static Error readShard(ProjectRequest &Request) {
  const auto [Part, Parts] = StringRef(Shard).split('/');
  if (Part.getAsInteger(10, Request.Shard) ||
      Parts.getAsInteger(10, Request.Shards) || Request.Shard < 1 ||
      Request.Shard > Request.Shards)
    return createStringError("--shard takes I/N, with I from 1 to N, not '" +
                             Shard + "'");
  return Error::success();
}

/// The distinct entries of one \p List of each file.
static std::set<store::FileHash> gather(const Run &Done,
                                        auto ParsedFile::*List) {
  std::set<store::FileHash> All;
  DenseSet<const store::FileHash *> Seen;
  for (const ParsedFile &File : Done.Files)
    for (const auto &Each : File.*List)
      if (Seen.insert(Each.get()).second)
        All.insert(*Each);
  return All;
}

static std::vector<store::FileHash> foundations(const Run &Done) {
  std::set<store::FileHash> Files = gather(Done, &ParsedFile::Reads);
  std::vector<std::string> Others = Done.Program.Config.sought();
  append_range(Others, Done.Program.Inputs);
  // Another version may find other faults.
  Others.push_back(executablePath());
  for (const std::string &Path : Others)
    Files.insert(store::FileHash::of(Path));
  return {Files.begin(), Files.end()};
}

/// Gives each finding to one of the sources that read the file of its warning:
/// the first that the finding leads through, or else the first of all.
static std::vector<store::SourceShare> shareOut(const Run &Done) {
  const CompileCommands &Commands = Done.Program.Commands;
  std::vector<store::SourceShare> Shares;
  for (const clang::tooling::CompileCommand &Command : Commands)
    Shares.push_back({realPath(Command.Filename), {}});

  std::vector<Finding> Findings =
      Done.Program.findings(Done.Result, Done.Files);
  erase_if(Findings,
           [](const Finding &Each) { return Each.Check == UndecidedName; });
  fold(Findings);
  for (const Finding &Found : Findings) {
    const std::string &Home = Found.Warning.Where.File;
    auto Fitness = [&](size_t I) {
      const std::string &Source = Commands[I].Filename;
      return std::tuple(
          Done.Files[I].Facts.has_value(), Source == Home,
          any_of(Done.Files[I].Reads,
                 [&](const auto &Read) { return Read->Path == Home; }),
          any_of(Found.Notes, [&](const Remark &Note) {
            return Note.Where.File == Source;
          }));
    };
    Shares[std::ranges::max(std::views::iota(size_t(0), Shares.size()), {},
                            Fitness)]
        .Findings.push_back(Found);
  }
  return Shares;
}

Expected<ExitStatus> runIndex() {
  ProjectRequest Request = requestedProject(std::nullopt);
  if (Request.Parsing.NoCache)
    return createStringError("'index' fills the cache, so it cannot take "
                             "--no-cache");
  const bool IsShard = Shard.getNumOccurrences() != 0;
  if (Error Failed = IsShard ? readShard(Request) : Error::success())
    return Failed;
  // It is for the plugin to leave out the hints that were not asked for.
  Request.Checks.emplace_back("poolhint-*");
  std::string CacheFailure;
  Request.Parsing.CacheFailed = [&](StringRef Message) {
    CacheFailure = Message;
  };
  Expected<Run> Done = IsShard ? Run::parse(Request) : Run::analyse(Request);
  if (!Done)
    return Done.takeError();
  if (!CacheFailure.empty())
    return createStringError(CacheFailure);

  const std::string Folder = Done->Program.Parsing.cacheFolder();
  if (IsShard) {
    errs() << "pooltidy: shard " << Shard << ": "
           << counted(Done->Files.size() - Done->Failed.size(), "file")
           << " stored in " << displayPath(Folder) << '\n';
  } else {
    const std::set<store::FileHash> Probes = gather(*Done, &ParsedFile::Probes);
    const store::ProgramIndex Index{shareOut(*Done),
                                    foundations(*Done),
                                    {Probes.begin(), Probes.end()},
                                    Done->Failed};
    if (Error Failed = Index.write(Folder))
      return Failed;
    Done->summarise("index stored in " + displayPath(Folder));
  }
  return Done->Failed.empty() ? Clean : Incomplete;
}

} // namespace pooltidy
