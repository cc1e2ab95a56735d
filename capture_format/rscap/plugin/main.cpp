// A protoc plugin. For a.proto it writes a.proto.h, with an enum class for each enum and a plain struct for each
// message. The struct's `fields` function numbers its members for codec.h, and `kType` is the message's full name.
#include <fmt/format.h>
#include <google/protobuf/compiler/code_generator.h>
#include <google/protobuf/compiler/plugin.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/printer.h>
#include <google/protobuf/io/zero_copy_stream.h>
#include <google/protobuf/stubs/strutil.h>

#include <cctype>
#include <memory>
#include <stdexcept>
#include <string>

#include "capture_format/rscap/plugin/options.pb.h"

namespace rollscope {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

void require(bool holds, const std::string& name, const char* rule) {
  if (!holds) {
    throw std::runtime_error(fmt::format("{}: {}", name, rule));
  }
}

std::string cppName(const std::string& dotted) { return pb::StringReplace(dotted, ".", "::", true); }

// RANGE_KIND_RENDER_PASS of RangeKind is kRenderPass.
std::string enumeratorName(const pb::EnumValueDescriptor& value) {
  std::string name;
  for (std::string word : pb::Split(value.name(), "_")) {
    const char first = word.front();
    pb::LowerString(&word);
    name += first + word.substr(1);
  }
  const std::string& prefix = value.type()->name();
  require(name.starts_with(prefix), value.full_name(), "an enum's values start with its name");
  return "k" + name.substr(prefix.size());
}

std::string enumCode(const pb::EnumDescriptor& type) {
  std::string values;
  for (int i = 0; i < type.value_count(); ++i) {
    values += fmt::format("  {} = {},\n", enumeratorName(*type.value(i)), type.value(i)->number());
  }
  return fmt::format("enum class {} : std::uint8_t {{\n{}}};\n\n", type.name(), values);
}

// Empty if codec.h cannot store it.
std::string valueType(const Field& field) {
  switch (field.type()) {
    case Field::TYPE_BOOL:
      return field.is_repeated() ? "" : "bool";
    case Field::TYPE_UINT32:
      return field.options().GetExtension(options::narrow) ? "std::uint16_t" : "std::uint32_t";
    case Field::TYPE_UINT64:
      return "std::uint64_t";
    case Field::TYPE_SINT32:
      return "std::int32_t";
    case Field::TYPE_SINT64:
      return "std::int64_t";
    case Field::TYPE_FLOAT:
    case Field::TYPE_DOUBLE:
      return field.type_name();
    case Field::TYPE_STRING:
    case Field::TYPE_BYTES:
      return "std::string";
    case Field::TYPE_ENUM:
      return "::" + cppName(field.enum_type()->full_name());
    case Field::TYPE_MESSAGE:
      // So no message holds itself, and no file can make the decoder recurse deeply.
      require(field.message_type()->file() != field.file() ||
                  field.message_type()->index() < field.containing_type()->index(),
              field.full_name(), "a message is declared before it is used");
      return "::" + cppName(field.message_type()->full_name());
    default:
      return "";
  }
}

bool isWords(const Field& field) { return field.is_repeated() && field.type() == Field::TYPE_FIXED32; }
bool isShared(const Field& field) { return field.options().GetExtension(options::shared); }

std::string memberCode(const Field& field) {
  require(field.containing_oneof() == nullptr && field.is_packed() == field.is_packable(), field.full_name(),
          "oneof, optional and unpacked fields are not supported");
  if (isWords(field)) {
    return "SharedWords " + field.name();
  }
  if (isShared(field)) {
    require(field.type() == Field::TYPE_BYTES && !field.is_repeated(), field.full_name(), "only bytes can be shared");
    return "SharedBytes " + field.name();
  }
  const std::string type = valueType(field);
  require(!type.empty(), field.full_name(), "its type is not one that codec.h lists");
  if (field.is_repeated()) {
    return fmt::format("std::vector<{}> {}", type, field.name());
  }
  if (field.cpp_type() == Field::CPPTYPE_STRING || field.cpp_type() == Field::CPPTYPE_MESSAGE) {
    return fmt::format("{} {}", type, field.name());
  }
  return fmt::format("{} {}{{{}}}", type, field.name(), field.options().GetExtension(options::initial));
}

// Spans have no ==.
bool isComparable(const pb::Descriptor& message) {
  for (int i = 0; i < message.field_count(); ++i) {
    const Field& field = *message.field(i);
    if (isWords(field) || isShared(field) ||
        (field.message_type() != nullptr && !isComparable(*field.message_type()))) {
      return false;
    }
  }
  return true;
}

std::string structCode(const pb::Descriptor& message) {
  require(message.nested_type_count() + message.enum_type_count() == 0, message.full_name(),
          "maps and nested declarations are not supported");
  std::string members;
  std::string visits;
  for (int i = 0; i < message.field_count(); ++i) {
    const Field& field = *message.field(i);
    members += fmt::format("  {};\n", memberCode(field));
    visits += fmt::format("    field({}, self.{}{});\n", field.number(), field.name(),
                          field.options().GetExtension(options::deltas) ? ", rscap::AsDeltas{}" : "");
  }
  if (message.options().HasExtension(options::method)) {
    members += fmt::format("\n  {}\n", message.options().GetExtension(options::method));
  }
  if (isComparable(message)) {
    members += fmt::format("\n  bool operator==(const {}&) const = default;\n", message.name());
  }
  return fmt::format(R"(struct {} {{
  static constexpr const char* kType = "{}";

{}
  static void fields([[maybe_unused]] auto& self, [[maybe_unused]] auto&& field) {{
{}  }}
}};

)",
                     message.name(), message.full_name(), members, visits);
}

std::string headerCode(const pb::FileDescriptor& file) {
  std::string code =
      fmt::format("// Generated from {}, which says what each field means.\n#pragma once\n\n", file.name());
  code += "#include \"capture_format/rscap/field_types.h\"\n";
  for (int i = 0; i < file.dependency_count(); ++i) {
    if (file.dependency(i)->package() != "rollscope.options") {
      code += fmt::format("#include \"{}.h\"\n", file.dependency(i)->name());
    }
  }
  code += fmt::format("\nnamespace {} {{\n\n", cppName(file.package()));
  for (int i = 0; i < file.enum_type_count(); ++i) {
    code += enumCode(*file.enum_type(i));
  }
  for (int i = 0; i < file.message_type_count(); ++i) {
    code += structCode(*file.message_type(i));
  }
  return code + "}\n";
}

class StructGenerator : public pb::compiler::CodeGenerator {
 public:
  bool Generate(const pb::FileDescriptor* file, const std::string& /*parameter*/,
                pb::compiler::GeneratorContext* context, std::string* error) const override {
    try {
      const std::unique_ptr<pb::io::ZeroCopyOutputStream> out(context->Open(file->name() + ".h"));
      pb::io::Printer(out.get(), '$').PrintRaw(headerCode(*file));
      return true;
    } catch (const std::runtime_error& broken) {
      *error = broken.what();
      return false;
    }
  }
};

}  // namespace
}  // namespace rollscope

int main(int argc, char** argv) {
  const rollscope::StructGenerator generator;
  return google::protobuf::compiler::PluginMain(argc, argv, &generator);
}
