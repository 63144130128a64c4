//===- Settings.cpp - What .pooltidy.yaml says ----------------------------===//

#include "settings/Settings.h"
#include "clang-tidy/GlobList.h"
#include "settings/Paths.h"
#include "settings/Yaml.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include <set>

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

struct PathGlob {
  std::string Text;

  StringRef read(StringRef Scalar) {
    if (Scalar.empty() || sys::path::is_absolute(Scalar))
      return "give a path relative to this file";
    Text = sys::path::remove_leading_dotslash(Scalar).rtrim('/');
    return errorToBool(GlobPattern::create(Text).takeError())
               ? "not a valid glob pattern"
               : "";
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

struct SettingsFile {
  CheckList Checks;
  std::vector<PathGlob> Excluded;
  SizeTable Sizes;
  std::vector<models::Model> Models;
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
template <> struct yaml::ScalarTraits<PathGlob> : ReadOnly<PathGlob> {};
template <> struct yaml::ScalarTraits<Size> : ReadOnly<Size> {};
LLVM_YAML_IS_SEQUENCE_VECTOR(CheckGlobs)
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

template <> struct yaml::MappingTraits<SettingsFile> {
  static void mapping(IO &Yaml, SettingsFile &File) {
    FormatVersion Version;
    Yaml.mapOptional("version", Version);
    Yaml.mapOptional("checks", File.Checks);
    Yaml.mapOptional("exclude", File.Excluded);
    Yaml.mapOptional("sizes", File.Sizes);
    Yaml.mapOptional("models", File.Models);
  }
};

Expected<Settings> Settings::read(StringRef Path) {
  SettingsFile File;
  if (Error Failed = readYaml(Path, [&](yaml::Input &Yaml) { Yaml >> File; }))
    return Failed;

  Settings Result;
  Result.Path = absolutePath(Path);
  for (const CheckGlobs &Globs : File.Checks.Items)
    Result.Checks += "," + Globs.Text;
  for (const PathGlob &Glob : File.Excluded)
    Result.Excluded.push_back(Glob.Text);
  for (const auto &[Name, Given] : File.Sizes.Items)
    Result.Analysis.Sizes[Name] = Given.Value;
  Result.Analysis.Models = std::move(File.Models);
  return Result;
}

Expected<Settings> Settings::find(ArrayRef<std::string> Sources) {
  std::set<std::string> Visited, Folders;
  for (StringRef Folder : Sources)
    while (!(Folder = sys::path::parent_path(Folder)).empty() &&
           Visited.insert(Folder.str()).second)
      if (sys::fs::exists(Folder + "/" + FileName)) {
        Folders.insert(realPath(Folder));
        break;
      }
  if (Folders.empty())
    return Settings();

  const std::string &Outermost = *Folders.begin();
  for (const std::string &Other : Folders)
    if (!isWithin(Other, Outermost))
      return createStringError("both '" + displayPath(Outermost) + "' and '" +
                               displayPath(Other) + "' have a " + FileName +
                               "; choose one with --config");
  return read(absolutePath(FileName, Outermost));
}

Error Settings::addChecks(StringRef Globs) {
  if (const StringRef Unknown = findUnknownCheck(Globs); !Unknown.empty())
    return createStringError(describeUnknownCheck(Unknown));
  Checks += "," + Globs.str();
  return Error::success();
}

Error Settings::setSize(StringRef Assignment) {
  const auto [Name, Number] = Assignment.split('=');
  int Value = 0;
  if (Name.trim().empty() || !parseSize(Number.trim(), Value))
    return createStringError("'" + Assignment + "' is not NAME=SIZE; " +
                             BadSize);
  Analysis.Sizes[Name.trim().str()] = Value;
  return Error::success();
}

bool Settings::isEnabled(StringRef Check) const {
  return GlobList(Checks).contains(Check);
}

bool Settings::isExcluded(StringRef File) const {
  if (Excluded.empty())
    return false;
  const std::string Relative = relativePath(File, sys::path::parent_path(Path));
  // A pattern that matches a folder excludes all that is in it.
  for (const std::string &Text : Excluded) {
    const GlobPattern Pattern = cantFail(GlobPattern::create(Text));
    for (StringRef Part = Relative; !Part.empty();
         Part = sys::path::parent_path(Part))
      if (Pattern.match(Part))
        return true;
  }
  return false;
}
