//===- SettingsFile.cpp - What one .pooltidy.yaml says --------------------===//

#include "settings/SettingsFile.h"
#include "clang-tidy/GlobList.h"
#include "settings/Paths.h"
#include "settings/Yaml.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tidy::GlobList;

namespace pooltidy {

/// The first of the comma-separated globs that matches no check, if any.
static StringRef findUnknownCheck(StringRef Globs) {
  SmallVector<StringRef> Parts;
  SplitString(Globs, Parts, ",\n");
  for (StringRef Part : Parts) {
    Part = Part.trim();
    Part.consume_front("-");
    const GlobList Glob(Part);
    if (!Part.empty() && none_of(allChecks(), [&](const CheckInfo &Check) {
          return Glob.contains(Check.Name);
        }))
      return Part;
  }
  return {};
}

static std::string describeUnknownCheck(StringRef Glob) {
  return ("no check matches '" + Glob + "'; 'pooltidy checks' lists them")
      .str();
}

static constexpr StringLiteral BadSize = "a size is a whole number, 0 or more";

static bool parseSize(StringRef Text, int &Size) {
  return !Text.getAsInteger(10, Size) && Size >= 0;
}

namespace {

// Each kind of value checks itself as it is read, so errors name its line.
struct CheckGlobs {
  std::string Text;
  std::string Problem;

  StringRef read(StringRef Scalar) {
    Text = Scalar;
    if (const StringRef Unknown = findUnknownCheck(Scalar); !Unknown.empty())
      Problem = describeUnknownCheck(Unknown);
    return Problem;
  }
};

StringRef checkGlob(StringRef Text) {
  return errorToBool(GlobPattern::create(Text).takeError())
             ? "not a valid glob pattern"
             : "";
}

struct FlagGlob {
  std::string Text;

  StringRef read(StringRef Scalar) { return checkGlob(Text = Scalar); }
};

struct PathGlob {
  std::string Text;

  StringRef read(StringRef Scalar) {
    if (Scalar.empty() || sys::path::is_absolute(Scalar))
      return "give a path relative to this file";
    Text = sys::path::remove_leading_dotslash(Scalar).rtrim('/');
    return checkGlob(Text);
  }
};

struct Size {
  int Value = 0;

  StringRef read(StringRef Scalar) {
    return parseSize(Scalar, Value) ? "" : BadSize.data();
  }
};

/// As in .clang-tidy, a list of globs or one string of them.
struct CheckList {
  std::vector<CheckGlobs> Items;
};

/// May be left empty, as when every line in it is commented out.
struct SizeTable {
  std::map<std::string, Size> Items;
};

struct Contents {
  CheckList Checks;
  std::vector<PathGlob> Excluded;
  SizeTable Sizes;
  std::vector<models::Model> Models;
  std::optional<bool> AllowsNoPool;
  std::vector<std::string> ExtraArguments;
  std::vector<FlagGlob> RemovedArguments;
};

/// The traits of a scalar that is never written.
template <class T> struct ReadOnly {
  static void output(const T &, void *, raw_ostream &) {
    llvm_unreachable("settings are only read");
  }
  static StringRef input(StringRef Scalar, void *, T &Value) {
    return Value.read(Scalar);
  }
  static yaml::QuotingType mustQuote(StringRef) { return {}; }
};

} // namespace
} // namespace pooltidy

using namespace pooltidy;

template <> struct yaml::ScalarTraits<CheckGlobs> : ReadOnly<CheckGlobs> {};
template <> struct yaml::ScalarTraits<FlagGlob> : ReadOnly<FlagGlob> {};
template <> struct yaml::ScalarTraits<PathGlob> : ReadOnly<PathGlob> {};
template <> struct yaml::ScalarTraits<Size> : ReadOnly<Size> {};
LLVM_YAML_IS_SEQUENCE_VECTOR(CheckGlobs)
LLVM_YAML_IS_SEQUENCE_VECTOR(FlagGlob)
LLVM_YAML_IS_SEQUENCE_VECTOR(PathGlob)
LLVM_YAML_IS_STRING_MAP(Size)

static const yaml::Node *currentNode(yaml::IO &Yaml) {
  return static_cast<yaml::Input &>(Yaml).getCurrentNode();
}

template <>
void yaml::yamlize(IO &Yaml, SizeTable &Table, bool, EmptyContext &Context) {
  if (!isa<NullNode>(currentNode(Yaml)))
    yamlize(Yaml, Table.Items, true, Context);
}

template <>
void yaml::yamlize(IO &Yaml, CheckList &List, bool, EmptyContext &Context) {
  if (isa<ScalarNode, BlockScalarNode>(currentNode(Yaml)))
    yamlize(Yaml, List.Items.emplace_back(), true, Context);
  else
    yamlize(Yaml, List.Items, true, Context);
}

template <> struct yaml::MappingTraits<Contents> {
  static void mapping(IO &Yaml, Contents &File) {
    FormatVersion<1> Version;
    Yaml.mapOptional("version", Version);
    Yaml.mapOptional("checks", File.Checks);
    Yaml.mapOptional("exclude", File.Excluded);
    Yaml.mapOptional("sizes", File.Sizes);
    Yaml.mapOptional("models", File.Models);
    Yaml.mapOptional("allow-no-pool", File.AllowsNoPool);
    Yaml.mapOptional("extra-args", File.ExtraArguments);
    Yaml.mapOptional("remove-args", File.RemovedArguments);
  }
};

Expected<SettingsFile> SettingsFile::read(StringRef Path,
                                          const Overlay &Instead) {
  Contents File;
  if (Error Failed =
          readYaml(Path, [&](yaml::Input &Yaml) { Yaml >> File; }, Instead))
    return Failed;

  SettingsFile Result;
  Result.Path = absolutePath(Path);
  Result.Folder = sys::path::parent_path(Result.Path);
  Result.RealFolder = realPath(Result.Folder);
  for (const CheckGlobs &Globs : File.Checks.Items)
    Result.Checks += "," + Globs.Text;
  for (const PathGlob &Glob : File.Excluded)
    Result.Excluded.push_back(Glob.Text);
  for (const auto &[Name, Given] : File.Sizes.Items)
    Result.Sizes[Name] = Given.Value;
  Result.Models = std::move(File.Models);
  Result.AllowsNoPool = File.AllowsNoPool;
  Result.ExtraArguments = std::move(File.ExtraArguments);
  for (const FlagGlob &Glob : File.RemovedArguments)
    Result.RemovedArguments.push_back(Glob.Text);
  return Result;
}

Error SettingsFile::addChecks(StringRef Globs) {
  if (const StringRef Unknown = findUnknownCheck(Globs); !Unknown.empty())
    return createStringError(describeUnknownCheck(Unknown));
  Checks += "," + Globs.str();
  return Error::success();
}

Error SettingsFile::setSize(StringRef Assignment) {
  const auto [Name, Number] = Assignment.split('=');
  int Value = 0;
  if (Name.trim().empty() || !parseSize(Number.trim(), Value))
    return createStringError("'" + Assignment + "' is not NAME=SIZE; " +
                             BadSize);
  Sizes[Name.trim().str()] = Value;
  return Error::success();
}

Error SettingsFile::removeArgument(StringRef Glob) {
  if (const StringRef Problem = checkGlob(Glob); !Problem.empty())
    return createStringError("'" + Glob + "' is " + Problem);
  RemovedArguments.push_back(Glob.str());
  return Error::success();
}

bool SettingsFile::isAbove(StringRef File, StringRef RealFile) const {
  return IsForAll || isWithin(File, Folder) || isWithin(RealFile, RealFolder);
}

bool SettingsFile::excludes(StringRef File) const {
  if (Excluded.empty())
    return false;
  const std::string Real = realPath(File);
  const bool IsAbove = isAbove(File, Real);
  // A link may lead out of the folder, or into it.
  SmallVector<std::string, 2> Ways{relativePath(Real, RealFolder)};
  if (isWithin(File, Folder))
    Ways.push_back(File.drop_front(Folder.size()).ltrim('/').str());
  for (const StringRef Text : Excluded) {
    if (!IsAbove && !Text.starts_with("../"))
      continue;
    const GlobPattern Pattern = cantFail(GlobPattern::create(Text));
    // A pattern that matches a folder excludes all that is in it.
    for (StringRef Part : Ways)
      for (; !Part.empty(); Part = sys::path::parent_path(Part))
        if (Pattern.match(Part))
          return true;
  }
  return false;
}
