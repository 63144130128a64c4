//===- Project.cpp - A program, its settings and its analysis -------------===//

#include "Project.h"
#include "settings/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy {

static Error readCommands(const ProjectRequest &Request, Project &Result) {
  if (Request.Flags) {
    if (!Request.Build.empty())
      return createStringError("give either -p or '-- FLAGS', not both");
    return commandsFor(Request.Files, *Request.Flags).moveInto(Result.Commands);
  }
  const std::string Start = Request.Files.empty() ? "." : Request.Files.front();
  if (Error Failed = (Request.Build.empty() ? findDatabase(Start)
                                            : databaseAt(Request.Build))
                         .moveInto(Result.Database))
    return Failed;
  return readDatabase(Result.Database).moveInto(Result.Commands);
}

bool lacksHeader(const ParsedFile &File) {
  return StringRef(File.Errors).contains("file not found");
}

Error Project::readSettings(const ProjectRequest &Request) {
  std::vector<std::string> Files;
  Files.reserve(Commands.size());
  for (const clang::tooling::CompileCommand &Command : Commands)
    Files.push_back(Command.Filename);
  Expected<Settings> Read = Request.Config.empty()
                                ? Settings::find(Files)
                                : Settings::read(Request.Config);
  if (!Read)
    return Read.takeError();
  for (const std::string &Globs : Request.Checks)
    if (Error Failed = Read->addChecks(Globs))
      return Failed;
  for (const std::string &Assignment : Request.Sizes)
    if (Error Failed = Read->setSize(Assignment))
      return Failed;
  Config = std::move(*Read);
  return Error::success();
}

Expected<Project> Project::open(const ProjectRequest &Request) {
  Project Result;
  if (Error Failed = readCommands(Request, Result))
    return Failed;
  if (Error Failed = Result.readSettings(Request))
    return Failed;
  return Result;
}

std::string Project::buildDirectory() const {
  return Database.empty() ? ""
                          : sys::path::parent_path(realPath(Database)).str();
}

Expected<Report> Project::analyse(ArrayRef<ParsedFile> Files) const {
  std::vector<Input> Inputs;
  for (const auto &[Command, File] : zip_equal(Commands, Files))
    if (File.Facts)
      Inputs.push_back(
          {*File.Facts, sys::path::parent_path(Command.Output).str()});
  return pooltidy::analyse(Inputs, Config.analysis());
}

std::vector<Finding> Project::findings(const Report &Result,
                                       Sources &Code) const {
  std::vector<Finding> Wanted;
  copy_if(Result.Findings, std::back_inserter(Wanted),
          [&](const Finding &Found) {
            return Config.wants(Found) && !Code.isSilenced(Found);
          });
  return Wanted;
}

} // namespace pooltidy
