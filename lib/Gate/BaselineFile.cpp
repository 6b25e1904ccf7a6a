//===- BaselineFile.cpp - A baseline as JSON, and back --------------------===//

#include "warp-tidy/Config/CheckGlobs.h"
#include "warp-tidy/Config/Document.h"
#include "warp-tidy/Gate/Baseline.h"
#include "warp-tidy/Result/Names.h"
#include "warp-tidy/Support/InputLimits.h"
#include "warp-tidy/Support/JsonText.h"
#include "warp-tidy/Support/SourceText.h"
#include "warp-tidy/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <cmath>

using namespace llvm;

namespace warptidy {
namespace {

template <typename IO>
void fields(IO &io, Baseline::KnownFinding &finding) {
  io.field("file", finding.file);
  io.field("kernel", finding.kernel);
  io.optional("kernelFile", finding.kernelFile);
  io.field("check", finding.check);
  io.optional("kind", finding.kind);
  io.field("code", finding.code);
  io.optional("access", finding.access);
  io.optional("variable", finding.variable);
  io.optional("waste", finding.waste);
  io.optional("isRemark", finding.isRemark);
  io.optional("isUnpriced", finding.isUnpriced);
  io.optional("calls", finding.calls);
  io.optional("condition", finding.condition);
  io.optional("before", finding.before);
  io.optional("sites", finding.sites);
  io.field("line", finding.line);
}

template <typename IO>
void fields(IO &io, Baseline::KnownKernel &kernel) {
  io.field("file", kernel.file);
  io.field("name", kernel.name);
  io.field("gpu", kernel.gpu);
  io.field("block", kernel.block);
  io.field("grid", kernel.grid);
  io.optional("arguments", kernel.arguments);
  io.field("registers", kernel.registers);
  io.field("registersFrom", kernel.registersFrom);
  io.field("warps", kernel.warps);
  io.optional("microseconds", kernel.microseconds);
  io.optional("suppressed", kernel.suppressed);
  io.optional("flops", kernel.flops);
  io.optional("dramBytes", kernel.dramBytes);
  io.optional("inputs", kernel.inputs);
}

template <typename IO>
void fields(IO &io, Baseline::KnownSkip &skipped) {
  io.field("file", skipped.file);
  io.field("kernel", skipped.kernel);
}

/// Writes one entry, on one line.
class Writer {
public:
  template <typename T>
  void field(StringRef key, const T &value) {
    parts.push_back(written(key.str()) + ": " + written(value));
  }

  template <typename T>
  void optional(StringRef key, const T &value) {
    if (value != T())
      field(key, value);
  }

  std::string text() const { return "{" + join(parts, ", ") + "}"; }

private:
  static std::string written(const std::string &text) {
    return formatv("{0}", json::Value(validUtf8(text)));
  }
  static std::string written(const std::optional<std::string> &text) {
    return written(*text);
  }
  static std::string written(const std::vector<std::string> &texts) {
    return "[" +
           join(
               map_range(texts,
                         [](const std::string &text) { return written(text); }),
               ", ") +
           "]";
  }
  static std::string written(bool value) { return value ? "true" : "false"; }
  static std::string written(unsigned value) { return std::to_string(value); }
  static std::string written(double value) {
    return toString(Number(std::isfinite(value) ? value : 0));
  }
  static std::string written(const Number &value) {
    return std::holds_alternative<double>(value)
               ? written(std::get<double>(value))
               : toString(value);
  }
  static std::string written(RegisterSource source) {
    return written(nameOf(source).str());
  }
  static std::string written(const Dim3 &extents) {
    return written(toString(extents));
  }
  static std::string written(const Arguments &arguments) {
    Writer inner;
    for (const auto &[name, value] : arguments)
      inner.field(name, value);
    return inner.text();
  }

  std::vector<std::string> parts;
};

class Reader {
public:
  explicit Reader(const json::Object &entry) : entry(entry) {}

  template <typename T>
  void field(StringRef key, T &value) {
    if (!entry.get(key))
      missing = key;
    optional(key, value);
  }

  template <typename T>
  void optional(StringRef key, T &value) {
    keys.push_back(key);
    if (const json::Value *found = entry.get(key);
        found && !read(*found, value))
      wrong = key;
  }

  /// The key that is at fault, and what is wrong with it.
  std::optional<std::pair<std::string, std::string>> problem() const {
    for (StringRef key : make_first_range(entry))
      if (!is_contained(keys, key))
        return {{key.str(),
                 "unknown key '" + key.str() + "'" +
                     suggestion(key, std::vector<std::string>(keys.begin(),
                                                              keys.end()))}};
    if (!missing.empty())
      return {{missing, "'" + missing + "' is missing"}};
    if (!wrong.empty())
      return {{wrong, "'" + wrong + "' has a wrong value"}};
    return std::nullopt;
  }

private:
  template <typename T>
  static bool read(const json::Value &from, T &to) {
    json::Path::Root unused;
    return json::fromJSON(from, to, unused);
  }
  static bool read(const json::Value &from, unsigned &to) {
    to = from.getAsUINT64().value_or(0);
    return from.getAsUINT64() == to;
  }
  static bool read(const json::Value &from, double &to) {
    to = from.getAsNumber().value_or(-1);
    return std::isfinite(to) && to >= 0;
  }
  static bool read(const json::Value &from, RegisterSource &to) {
    auto names = namesOf(to);
    size_t index = find(names, from.getAsString().value_or("")) - names.begin();
    to = static_cast<RegisterSource>(index % names.size());
    return index < names.size();
  }
  /// An extent may be 0, in a launch that cannot start.
  static bool read(const json::Value &from, Dim3 &to) {
    auto parts = to_vector(split(from.getAsString().value_or(""), 'x'));
    return !parts.empty() && parts.size() <= to.size() &&
           all_of(zip(parts, to), [](auto pair) {
             return to_integer(std::get<0>(pair), std::get<1>(pair), 10);
           });
  }
  static bool read(const json::Value &from, Number &to) {
    std::optional<int64_t> integer = from.getAsInteger();
    to = integer ? Number(*integer) : Number(from.getAsNumber().value_or(0));
    return from.getAsNumber().has_value();
  }
  template <typename T>
  static bool read(const json::Value &from, std::map<std::string, T> &to) {
    return from.getAsObject() &&
           all_of(*from.getAsObject(), [&](const auto &item) {
             return read(item.second, to[item.first.str()]);
           });
  }
  static bool read(const json::Value &from, const json::Array *&to) {
    to = from.getAsArray();
    return to;
  }

  const json::Object &entry;
  SmallVector<StringRef, 20> keys;
  std::string missing, wrong;
};

/// What wrote each baseline of version 1.
void describeFirstRelease(Baseline &baseline) {
  baseline.model = 1;
  for (StringRef name :
       {"allocation-in-loop", "bank-conflict", "divergent-barrier",
        "divergent-branch", "divergent-loop", "double-precision",
        "launch-shape", "local-memory", "low-occupancy",
        "managed-without-prefetch", "regression", "uncoalesced-access",
        "unneeded-shared"})
    baseline.checks["warp-" + name.str()] = 1;
}

class FileReader {
public:
  FileReader(StringRef text, StringRef name) : text(text), name(name) {}

  Expected<Baseline> read() {
    Expected<json::Value> root =
        parseJson(text.trim().empty() ? "{}" : text, name);
    if (!root)
      return root.takeError();
    const json::Object *object = root->getAsObject();
    const json::Value *version =
        object ? object->get("baselineVersion") : nullptr;
    if (!version)
      return error({}, "this is not a baseline: it has no 'baselineVersion'");
    if (uint64_t number = version->getAsUINT64().value_or(0);
        number < 1 || number > BaselineVersion)
      return error({"baselineVersion"},
                   formatv("'baselineVersion' needs 1 to {0} for this release, "
                           "not {1}",
                           BaselineVersion, *version));

    Baseline baseline;
    const json::Array *findings = nullptr, *kernels = nullptr,
                      *skipped = nullptr;
    Reader reader(*object);
    reader.field("baselineVersion", baseline.version);
    if (baseline.version == 1) {
      describeFirstRelease(baseline);
    } else {
      reader.field("model", baseline.model);
      reader.field("checks", baseline.checks);
    }
    reader.field("findings", findings);
    reader.field("kernels", kernels);
    reader.field("skipped", skipped);
    if (auto problem = reader.problem())
      return error({problem->first}, problem->second);
    if (Error error = readList(*findings, "findings", baseline.findings))
      return error;
    if (Error error = readList(*kernels, "kernels", baseline.kernels))
      return error;
    if (Error error = readList(*skipped, "skipped", baseline.skipped))
      return error;
    if (Error error = verifyChecks(baseline))
      return error;
    return baseline;
  }

private:
  Error error(ArrayRef<std::string> path, const Twine &message) const {
    return createStringError(name + ":" + Twine(lineOfValue(text, path)) +
                             ": " + message);
  }

  template <typename Entry>
  Error readList(const json::Array &list, const std::string &key,
                 std::vector<Entry> &entries) const {
    for (auto [index, item] : enumerate(list)) {
      if (!item.getAsObject())
        return error({key, std::to_string(index)},
                     "each entry of '" + key + "' needs braces");
      Reader reader(*item.getAsObject());
      fields(reader, entries.emplace_back());
      if (auto problem = reader.problem())
        return error({key, std::to_string(index), problem->first},
                     problem->second);
    }
    return Error::success();
  }

  Error verifyChecks(const Baseline &baseline) const {
    for (auto [index, finding] : enumerate(baseline.findings))
      if (!baseline.checks.count(finding.check) &&
          !is_contained(checkNames(), finding.check))
        return error({"findings", std::to_string(index), "check"},
                     "unknown check '" + finding.check + "'" +
                         suggestion(finding.check, checkNames()));
    return Error::success();
  }

  StringRef text, name;
};

template <typename Entry>
void printList(raw_ostream &out, StringRef key, std::vector<Entry> entries,
               bool keepsCopies) {
  std::vector<std::string> lines;
  for (Entry &entry : entries) {
    Writer writer;
    fields(writer, entry);
    lines.push_back("\n    " + writer.text());
  }
  sort(lines);
  if (!keepsCopies)
    lines.erase(llvm::unique(lines), lines.end());
  out << ",\n  \"" << key << "\": [" << join(lines, ",") << "\n  ]";
}

} // namespace

void printBaseline(raw_ostream &out, const Baseline &baseline) {
  out << "{\n  \"baselineVersion\": " << BaselineVersion
      << ",\n  \"model\": " << baseline.model << ",\n  \"checks\": {";
  ListSeparator comma(",");
  for (const auto &[name, revision] : baseline.checks)
    out << comma << "\n    " << json::Value(name) << ": " << revision;
  out << "\n  }";
  printList(out, "findings", baseline.findings, /*keepsCopies=*/true);
  printList(out, "kernels", baseline.kernels, /*keepsCopies=*/false);
  printList(out, "skipped", baseline.skipped, /*keepsCopies=*/false);
  out << "\n}\n";
}

Expected<Baseline> readBaseline(StringRef path) {
  if (!sys::fs::exists(path))
    return createStringError("there is no baseline '" + path +
                             "'; --write-baseline makes one");
  Expected<std::string> text = readInput(path, ReportLimit);
  if (!text)
    return createStringError("cannot read '" + path +
                             "': " + toString(text.takeError()));
  return FileReader(*text, path).read();
}

} // namespace warptidy
