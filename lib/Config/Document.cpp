//===- Document.cpp - YAML, with the line of each value -------------------===//

#include "warp-tidy/Config/Document.h"

#include "warp-tidy/Support/InputLimits.h"
#include "warp-tidy/Support/JsonText.h"
#include "warp-tidy/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned MostNesting = 32;

class Builder {
public:
  explicit Builder(StringRef name) : name(name) {
    sources.setDiagHandler(
        [](const SMDiagnostic &diagnostic, void *to) {
          static_cast<Builder *>(to)->fail(diagnostic.getLineNo(),
                                           diagnostic.getMessage());
        },
        this);
  }

  Expected<Node> parse(StringRef text) {
    yaml::Stream stream(text, sources);
    Node root = {Node::Empty, place(1)};
    for (auto document = stream.begin(); document != stream.end(); ++document) {
      yaml::Node *top = document->getRoot();
      if (top && root.kind != Node::Empty && !isa<yaml::NullNode>(top))
        fail(lineOf(*top), "a second document starts here");
      else if (top && root.kind == Node::Empty)
        build(*top, root, 0);
      if (problem)
        break;
    }
    if (problem)
      return make_error<PlacedError>(*problem);
    return root;
  }

private:
  Location place(unsigned line) const { return {name.str(), line}; }

  unsigned lineOf(const yaml::Node &node) const {
    SMLoc start = node.getSourceRange().Start;
    return sources.FindBufferContainingLoc(start)
               ? sources.FindLineNumber(start)
               : 1;
  }

  void fail(unsigned line, const Twine &message) {
    if (!problem)
      problem.emplace(place(line), message.str());
  }

  // The parser is lazy, and an iterator's step skips what is left of a value by
  // recursion. So each loop stops as soon as there is a problem.
  void build(yaml::Node &from, Node &to, unsigned depth) {
    SmallString<64> storage;
    if (depth > MostNesting) {
      fail(lineOf(from), "values are nested too deeply");
    } else if (auto *scalar = dyn_cast<yaml::ScalarNode>(&from)) {
      to.kind = Node::Scalar;
      to.text = scalar->getValue(storage);
    } else if (auto *block = dyn_cast<yaml::BlockScalarNode>(&from)) {
      to.kind = Node::Scalar;
      to.text = block->getValue();
    } else if (auto *list = dyn_cast<yaml::SequenceNode>(&from)) {
      to.kind = Node::List;
      for (yaml::Node &item : *list) {
        to.items.push_back({Node::Empty, place(lineOf(item)), to.key});
        build(item, to.items.back(), depth + 1);
        if (problem)
          return;
      }
    } else if (auto *map = dyn_cast<yaml::MappingNode>(&from)) {
      buildMap(*map, to, depth);
    } else if (isa<yaml::AliasNode>(from)) {
      fail(lineOf(from), "text that starts with '*' needs quotes");
    }
  }

  void buildMap(yaml::MappingNode &map, Node &to, unsigned depth) {
    to.kind = Node::Map;
    StringSet<> keys;
    for (yaml::KeyValueNode &entry : map) {
      SmallString<64> storage;
      yaml::Node *any = entry.getKey();
      auto *key = dyn_cast_or_null<yaml::ScalarNode>(any);
      if (!key)
        return fail(lineOf(any ? *any : map),
                    "a key is missing, or needs quotes");
      to.items.push_back(
          {Node::Empty, place(lineOf(*key)), key->getValue(storage).str()});
      Node &item = to.items.back();
      if (!keys.insert(item.key).second)
        return fail(lineOf(*key), "'" + item.key + "' is given twice");
      if (yaml::Node *value = entry.getValue())
        build(*value, item, depth + 1);
      if (problem)
        return;
    }
  }

  StringRef name;
  SourceMgr sources;
  std::optional<PlacedError> problem;
};

} // namespace

const Node *Node::find(StringRef name) const {
  auto found =
      find_if(items, [&](const Node &item) { return item.key == name; });
  return kind != Map || found == items.end() ? nullptr : &*found;
}

Error Node::error(const Twine &message) const {
  return make_error<PlacedError>(place, message.str());
}

Error Node::need(bool isGood, const Twine &what) const {
  if (isGood)
    return Error::success();
  return error((key.empty() ? "the file" : "'" + key + "'") + " needs " + what +
               (kind == Scalar ? ", not '" + text.substr(0, 60) + "'" : ""));
}

Error Node::unknownKey(ArrayRef<std::string> known) const {
  return error("unknown key '" + key + "'" + suggestion(key, known));
}

Expected<Node> parseDocument(StringRef text, StringRef name) {
  // The parser takes a line of a merge conflict for part of a value.
  if (std::optional<unsigned> line = findMergeConflict(text))
    return make_error<PlacedError>(Location{name.str(), *line},
                                   "a merge conflict is not resolved");
  return Builder(name).parse(text);
}

Expected<Node> readDocument(StringRef path) {
  Expected<std::string> text = readInput(path, ConfigLimit);
  if (!text)
    return createStringError("cannot read '" + path +
                             "': " + toString(text.takeError()));
  return parseDocument(*text, path);
}

std::string suggestion(StringRef name, ArrayRef<std::string> candidates) {
  auto distance = [&](StringRef candidate) {
    return name.edit_distance_insensitive(candidate);
  };
  // People get a name's start right: 'h10' is 'h100', and not 'a10'.
  auto unmatched = [&](StringRef candidate) {
    return name.end() - std::mismatch(name.begin(), name.end(),
                                      candidate.begin(), candidate.end())
                            .first;
  };
  const auto *nearest = min_element(candidates, [&](StringRef a, StringRef b) {
    return std::pair(distance(a), unmatched(a)) <
           std::pair(distance(b), unmatched(b));
  });
  if (candidates.empty() ||
      distance(*nearest) > std::max<size_t>(2, nearest->size() / 2))
    return "";
  return "; did you mean '" + *nearest + "'?";
}

} // namespace warptidy
