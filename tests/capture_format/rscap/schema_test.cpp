#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include "capture_format/rscap/annotations.h"
#include "capture_format/rscap/chunk.h"
#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/hazards.h"
#include "tests/support/files.h"

namespace rollscope::rscap {
namespace {

namespace pb = google::protobuf;

class Schema : public testing::Test {
 protected:
  void SetUp() override {
    sources_.MapPath("", test::sourcePath("capture_format").string());
    for (const char* file : {"native/capture.proto", "annotations/annotations.proto", "hazards/hazards.proto"}) {
      ASSERT_NE(importer_.Import(file), nullptr) << file;
    }
  }

  std::unique_ptr<pb::Message> make(const std::string& name) {
    return std::unique_ptr<pb::Message>(
        factory_.GetPrototype(importer_.pool()->FindMessageTypeByName(package_ + name))->New());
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
  void expectAgreement(const std::string& name) {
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
  pb::compiler::Importer importer_{&sources_, nullptr};
  pb::DynamicMessageFactory factory_;
  std::string package_ = "rollscope.proto.";
  int counter_ = 0;
};

TEST_F(Schema, TheCodecReadsAndWritesEveryField) {
  expectAgreement<Info>("Info");
  expectAgreement<Tables>("Tables");
  expectAgreement<Commands>("Commands");
  expectAgreement<Submit>("Submit");
  expectAgreement<Range>("Range");
  expectAgreement<Batch>("Batch");
  expectAgreement<Extension>("Extension");
  expectAgreement<Note>("Note");
  expectAgreement<Index>("Index");
  expectAgreement<End>("End");
}

TEST_F(Schema, ExtensionsMatchTheSchemaThatTheirTypeNames) {
  package_.clear();
  expectAgreement<annotations::Plot>(annotations::Plot::kType);
  expectAgreement<annotations::ResultCheck>(annotations::ResultCheck::kType);
  expectAgreement<hazards::Execution>(hazards::kExecutionType);
}

TEST_F(Schema, FieldsMeanWhatTheSchemaSays) {
  const auto message = make("Commands");
  ASSERT_TRUE(message->ParseFromString(
      encode(Commands{.kind = {CommandKind::kDispatch}, .start_ns = {1000, 990}, .fragments = {7}})));
  EXPECT_EQ(message->ShortDebugString(), "kind: 1 start_ns: 1000 start_ns: -10 fragments: 7");
}

}  // namespace
}  // namespace rollscope::rscap
