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

static Error readSettings(const ProjectRequest &Request, Project &Result) {
  std::vector<std::string> Sources;
  for (const clang::tooling::CompileCommand &Command : Result.Commands)
    Sources.push_back(Command.Filename);
  if (Error Failed = (Request.Config.empty() ? Settings::find(Sources)
                                             : Settings::read(Request.Config))
                         .moveInto(Result.Config))
    return Failed;
  for (const std::string &Globs : Request.Checks)
    if (Error Failed = Result.Config.addChecks(Globs))
      return Failed;
  for (const std::string &Assignment : Request.Sizes)
    if (Error Failed = Result.Config.setSize(Assignment))
      return Failed;
  return Error::success();
}

Expected<Project> Project::open(const ProjectRequest &Request) {
  Project Result;
  if (Error Failed = readCommands(Request, Result))
    return Failed;
  if (Error Failed = readSettings(Request, Result))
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
