#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/descriptor_database.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "capture_format/rscap/annotations.h"
#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/hazards.h"
#include "tests/support/files.h"

namespace rollscope::rscap {
namespace {

namespace pb = google::protobuf;

// Holds the generated structs and their codec to what libprotobuf makes of the same .proto files.
class Schema : public testing::Test {
 protected:
  void SetUp() override {
    sources_.MapPath("", test::sourcePath("").string());
    for (const std::string name : {"capture", "annotations", "hazards"}) {
      ASSERT_NE(pool_.FindFileByName("capture_format/rscap/" + name + ".proto"), nullptr) << name;
    }
  }

  std::unique_ptr<pb::Message> make(const std::string& name) {
    return std::unique_ptr<pb::Message>(factory_.GetPrototype(pool_.FindMessageTypeByName(name))->New());
  }

  // Gives every field of the schema a value of its own.
  void fill(pb::Message& message) {
    const pb::Reflection& access = *message.GetReflection();
    for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
      const pb::FieldDescriptor* field = message.GetDescriptor()->field(i);
      for (int entry = 0; entry < (field->is_repeated() ? 2 : 1); ++entry) {
        if (field->message_type() != nullptr) {
          fill(*(field->is_repeated() ? access.AddMessage(&message, field) : access.MutableMessage(&message, field)));
          continue;
        }
        std::string value = std::to_string(1 + ++counter_ % 250);
        if (field->type() == pb::FieldDescriptor::TYPE_BOOL || field->enum_type() != nullptr) {
          value = "1";
        } else if (field->cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING) {
          value = '"' + value.append("\"");
        } else if (field->cpp_type() == pb::FieldDescriptor::CPPTYPE_INT64) {
          value = '-' + value.append("000000000");
        }
        ASSERT_TRUE(pb::TextFormat::ParseFieldValueFromString(value, field, &message));
      }
    }
  }

  template <typename Record>
  void expectAgreement() {
    const std::string name = Record::kType;
    const auto original = make(name);
    fill(*original);
    std::size_t unknown = 0;
    const auto record = decode<Record>(asBytes(original->SerializeAsString()), &unknown);
    ASSERT_TRUE(record) << name;
    EXPECT_EQ(unknown, 0U) << name;
    const auto again = make(name);
    ASSERT_TRUE(again->ParseFromString(encode(*record)));
    EXPECT_EQ(again->DebugString(), original->DebugString());
    int members = 0;
    Record::fields(*record, [&](int, auto&, auto...) { ++members; });
    EXPECT_EQ(members, original->GetDescriptor()->field_count()) << name;
  }

  pb::compiler::DiskSourceTree sources_;
  pb::DescriptorPoolDatabase built_in_{*pb::FieldOptions::descriptor()->file()->pool()};
  pb::compiler::SourceTreeDescriptorDatabase files_{&sources_, &built_in_};
  pb::DescriptorPool pool_{&files_};
  pb::DynamicMessageFactory factory_;
  int counter_ = 0;
};

TEST_F(Schema, TheCodecReadsAndWritesEveryField) {
  expectAgreement<Info>();
  expectAgreement<Tables>();
  expectAgreement<Batch>();
  expectAgreement<Note>();
  expectAgreement<Index>();
  expectAgreement<End>();
  expectAgreement<annotations::Plot>();
  expectAgreement<annotations::ResultCheck>();
  expectAgreement<hazards::Execution>();
}

TEST_F(Schema, ExtensionsKeepTheTypesThatCapturesHold) {
  EXPECT_EQ(makeExtension(annotations::Plot{}).type, "rollscope.annotations.Plot");
  EXPECT_EQ(makeExtension(annotations::ResultCheck{}).type, "rollscope.annotations.Check");
  EXPECT_EQ(makeExtension(hazards::Execution{}).type, "rollscope.hazards.Execution");
}

TEST_F(Schema, UnknownFieldsAreSkippedAndCounted) {
  const auto message = make(Note::kType);
  ASSERT_TRUE(pb::TextFormat::ParseFromString("text: 'kept'", message.get()));
  pb::UnknownFieldSet& newer = *message->GetReflection()->MutableUnknownFields(message.get());
  newer.AddVarint(100, 7);
  newer.AddLengthDelimited(101, "more");
  std::size_t unknown = 0;
  EXPECT_EQ(decode<Note>(asBytes(message->SerializeAsString()), &unknown).value().text, "kept");
  EXPECT_EQ(unknown, 2U);
}

TEST_F(Schema, FieldsMeanWhatTheSchemaSays) {
  const auto message = make(Commands::kType);
  ASSERT_TRUE(message->ParseFromString(
      encode(Commands{.kind = {CommandKind::kDispatch}, .start_ns = {1000, 990}, .fragments = {7}})));
  EXPECT_EQ(message->ShortDebugString(), "kind: COMMAND_KIND_DISPATCH start_ns: 1000 start_ns: -10 fragments: 7");
}

}  // namespace
}  // namespace rollscope::rscap
