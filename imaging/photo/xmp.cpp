#include "imaging/photo/xmp.h"

#include <algorithm>
#include <array>
#include <map>
#include <pugixml.hpp>
#include <sstream>

namespace restage {
namespace {

constexpr const char* rdfUri = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
constexpr const char* iptcUri = "http://iptc.org/std/Iptc4xmpExt/2008-02-29/";
/// IPTC's term for retouching without generative tools.
constexpr const char* editedType = "http://cv.iptc.org/newscodes/digitalsourcetype/humanEdits";
constexpr const char* generatedType =
    "http://cv.iptc.org/newscodes/digitalsourcetype/compositeWithTrainedAlgorithmicMedia";
constexpr size_t largestProperties = 50'000;

/// What is kept is listed, rather than what is dropped: vendors keep inventing schemas for gain maps, depth,
/// face positions and flight paths, none of which holds after an edit.
bool isKeptSchema(std::string_view uri) {
  constexpr std::array<std::string_view, 12> kept{"http://purl.org/dc/elements/1.1/",
                                                  "http://ns.adobe.com/xap/1.0/",
                                                  "http://ns.adobe.com/xap/1.0/rights/",
                                                  "http://ns.adobe.com/photoshop/1.0/",
                                                  "http://ns.adobe.com/lightroom/1.0/",
                                                  "http://ns.adobe.com/exif/1.0/",
                                                  "http://ns.adobe.com/exif/1.0/aux/",
                                                  "http://cipa.jp/exif/1.0/",
                                                  "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
                                                  iptcUri,
                                                  "http://ns.useplus.org/ldf/xmp/1.0/",
                                                  "http://creativecommons.org/ns#"};
  return std::ranges::contains(kept, uri);
}

/// A qualified name, and the namespace that its prefix has at `scope`.
struct Name {
  Name(std::string_view qualified, pugi::xml_node scope)
      : prefix(qualified.substr(0, qualified.find(':'))), local(qualified.substr(qualified.find(':') + 1)) {
    const std::string declaration = prefix == qualified ? "xmlns" : "xmlns:" + prefix;
    while (scope && !scope.attribute(declaration.c_str())) scope = scope.parent();
    uri = scope.attribute(declaration.c_str()).value();
  }

  bool isOutdated() const {
    constexpr std::array<std::string_view, 9> outdated{"Thumbnails",  "PixelXDimension", "PixelYDimension",
                                                       "SubjectArea", "SubjectLocation", "ImageRegion",
                                                       "ICCProfile",  "ColorMode",       "DocumentAncestors"};
    return local.starts_with("GPS") || std::ranges::contains(outdated, local);
  }

  std::string prefix, local, uri;
};

std::string packetTextOf(const pugi::xml_node& node) {
  std::ostringstream text;
  node.print(text, "", pugi::format_raw);
  return text.str();
}

/// Copies the properties that an export keeps into one description.
class Packet {
 public:
  explicit Packet(const char* sourceType) : sourceType_(sourceType) {
    pugi::xml_node meta = document_.append_child("x:xmpmeta");
    meta.append_attribute("xmlns:x") = "adobe:ns:meta/";
    pugi::xml_node rdf = meta.append_child("rdf:RDF");
    rdf.append_attribute("xmlns:rdf") = rdfUri;
    description_ = rdf.append_child("rdf:Description");
    description_.append_attribute("rdf:about") = "";
    declare("Iptc4xmpExt", iptcUri);
  }

  void take(const pugi::xml_node& description) {
    for (const pugi::xml_attribute& property : description.attributes()) {
      const Name name(property.name(), description);
      if (!keeps(name, property.value())) continue;
      declare(name.prefix, name.uri);
      description_.append_child(property.name()).text() = property.value();
    }
    for (const pugi::xml_node& property : description.children()) {
      if (keeps({property.name(), property}, property.text().get())) copy(property, description_, 0);
    }
  }

  Bytes finish() {
    dropLongestUntilItFits();
    description_.append_child("Iptc4xmpExt:DigitalSourceType").text() = sourceType_.c_str();
    const std::string text = "<?xpacket begin=\"\xEF\xBB\xBF\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>" +
                             packetTextOf(document_) + "<?xpacket end=\"r\"?>";
    return {text.begin(), text.end()};
  }

 private:
  bool keeps(const Name& name, std::string_view value) {
    if (name.local != "DigitalSourceType") return isKeptSchema(name.uri) && !name.isOutdated();
    // Retouching does not make a generated picture a photograph.
    if (value.ends_with("rainedAlgorithmicMedia") || value.ends_with("compositeSynthetic"))
      sourceType_ = value;
    return false;
  }

  void declare(const std::string& prefix, const std::string& uri) {
    const std::string declaration = "xmlns:" + prefix;
    if (uri.empty() || prefix == "rdf" || description_.attribute(declaration.c_str())) return;
    description_.append_attribute(declaration.c_str()) = uri.c_str();
  }

  /// Positions also hide inside structures, such as the location shown.
  void copy(const pugi::xml_node& from, pugi::xml_node parent, int depth) {
    constexpr int deepest = 16;
    const auto admit = [&](const Name& name) {
      if (!name.isOutdated()) declare(name.prefix, name.uri);
      return !name.isOutdated();
    };
    if (from.type() != pugi::node_element) {
      parent.append_copy(from);
    } else if (depth < deepest && admit({from.name(), from})) {
      pugi::xml_node to = parent.append_child(from.name());
      for (const pugi::xml_attribute& attribute : from.attributes()) {
        if (admit({attribute.name(), from})) to.append_copy(attribute);
      }
      for (const pugi::xml_node& child : from.children()) copy(child, to, depth + 1);
    }
  }

  void dropLongestUntilItFits() {
    std::multimap<size_t, pugi::xml_node> bySize;
    for (const pugi::xml_node& property : description_.children())
      bySize.emplace(packetTextOf(property).size(), property);
    size_t total = 0;
    for (const auto& [size, property] : bySize) {
      total += size;
      if (total > largestProperties) description_.remove_child(property);
    }
  }

  pugi::xml_document document_;
  pugi::xml_node description_;
  std::string sourceType_;
};

}  // namespace

Bytes exportedXmp(const Bytes& original, bool generated) {
  Packet packet(generated ? generatedType : editedType);
  pugi::xml_document document;
  document.load_buffer(original.data(), original.size());
  const auto isRdf = [](const pugi::xml_node& node) {
    return std::string_view(node.name()).ends_with(":RDF");
  };
  for (const pugi::xml_node& description : document.find_node(isRdf).children()) packet.take(description);
  return packet.finish();
}

}  // namespace restage
